"""Pictures as tables with a row for each pixel."""

import math
import re
import warnings
from typing import IO

import numpy as np

from cluster_gui.core.arrays import AnyArray, Flags
from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Column, Layout, PixelGrid, Role, Table
from cluster_gui.core.text import Text, tr
from cluster_gui.files.reading.attempt import Attempt
from cluster_gui.files.reading.problems import check_shape, refuse_complex, unpacking

MAX_PIXELS = 25_000_000  # A run on so many takes about 3 GB.
MAX_PIXEL_VALUES = 200_000_000  # Over all bands.
_PHOTO = re.compile(rb"\x89PNG|\xff\xd8\xff|BM.{4}\0{4}", re.S)
_TIFF = re.compile(rb"II[*+]\0|MM\0[*+]")
_BAND_NAMES = {1: ["Gray"], 3: ["R", "G", "B"]}
_DEEP_MODES = ("I", "F", "I;16", "I;16B", "I;16L")  # One band, with more than 8 bits.
_ALPHA = (1, 2)  # Among a TIFF's extra samples.


def read_picture(stream: IO[bytes], magic: bytes, attempt: Attempt) -> Table | None:
    """None if the file is no picture."""
    if not (_PHOTO.match(magic) or _TIFF.match(magic)):
        return None
    with unpacking(tr("picture")):
        pixels, opaque = _read_tiff(stream) if _TIFF.match(magic) else _read_photo(stream)
    return picture_table(pixels, opaque, attempt)


def picture_table(pixels: AnyArray, opaque: Flags | None = None, attempt: Attempt | None = None) -> Table:
    """From an array of height x width x bands. Pixels that are not `opaque` get no values."""
    grid = PixelGrid(*pixels.shape)
    check_picture(*grid)
    refuse_complex(pixels)
    if pixels.dtype.kind not in "fiub" or not pixels.size:
        raise UserError(tr("A picture must be an array of numbers, height by width by bands."))
    hidden = np.flatnonzero(~opaque) if opaque is not None else np.arange(0)
    if len(hidden) == grid.height * grid.width:
        raise UserError(tr("Every pixel of this picture is transparent."))
    columns = []
    for band, name in enumerate(_BAND_NAMES.get(grid.bands) or [f"Band {n + 1}" for n in range(grid.bands)]):
        checkpoint(band / grid.bands)
        values = pixels[:, :, band].astype(np.float64, order="C").ravel()
        values[hidden] = np.nan
        columns.append(Column(name, Role.FEATURE, values))
    columns.append(Column("x", Role.IGNORED, np.tile(np.arange(float(grid.width)), grid.height)))
    columns.append(Column("y", Role.IGNORED, np.repeat(np.arange(float(grid.height)), grid.width)))
    notes = [*attempt.notes] if attempt else []
    if len(hidden):
        notes.append(Text("{count} {count:pixel is|pixels are} transparent.", count=len(hidden)))
    layout = Layout.POINTS if attempt and attempt.asked.layout == Layout.POINTS else Layout.PICTURE
    return Table(tuple(columns), notes=tuple(notes), declared_layout=layout, pixel_grid=grid)


def check_picture(height: int, width: int, bands: int) -> None:
    check_shape(0, bands)
    if height * width > MAX_PIXELS or height * width * bands > MAX_PIXEL_VALUES:
        raise _too_large()


def _too_large() -> UserError:
    return UserError(
        tr(
            "The picture is too large: the limit is {pixels} pixels, and {values} values in all bands. "
            "Scale it down, or crop it.",
            pixels=MAX_PIXELS,
            values=MAX_PIXEL_VALUES,
        )
    )


def _read_photo(stream: IO[bytes]) -> tuple[AnyArray, Flags | None]:
    """Upright, as its EXIF orientation says."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(stream)
    except Image.DecompressionBombError as error:
        raise _too_large() from error
    except UnidentifiedImageError as error:  # Its own message quotes a Python object.
        raise OSError(tr("its header cannot be read")) from error
    check_picture(image.height, image.width, 1)
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode in _DEEP_MODES:
        return np.asarray(image)[:, :, None], None
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    if not image.has_transparency_data:
        return np.atleast_3d(np.asarray(image.convert(mode))), None
    pixels = np.asarray(image.convert(mode + "A"))
    return pixels[:, :, :-1], pixels[:, :, -1] > 0


def _read_tiff(stream: IO[bytes]) -> tuple[AnyArray, Flags | None]:
    """Bands may be interleaved, planes or pages. An ordinary picture of 8 bits is read as a photo."""
    import tifffile

    with tifffile.TiffFile(stream) as file:
        check_shape(0, len(file.pages))  # Counting the pages also breaks a damaged file's circle of them.
        series = file.series[0]
        page, sizes = series.keyframe, dict(zip(series.axes, series.shape, strict=True))
        height, width = sizes.get("Y", 1), sizes.get("X", 1)
        bands = math.prod(series.shape) // (height * width)
        check_picture(height, width, bands)
        alphas = sum(extra in _ALPHA for extra in page.extrasamples)
        is_plain = page.photometric != tifffile.PHOTOMETRIC.MINISBLACK or bands == 1
        if (
            page.bitspersample <= 8
            and is_plain
            and bands == page.samplesperpixel <= 4
            and len(page.extrasamples) == alphas
        ):
            stream.seek(0)
            return _read_photo(stream)
        axes = [series.axes.index(axis) for axis in "YX"]
        pixels = np.moveaxis(series.asarray(), axes, [0, 1]).reshape(height, width, bands)
        if alphas and page.photometric == tifffile.PHOTOMETRIC.RGB and bands == 4:
            return pixels[:, :, :3], pixels[:, :, 3] > 0
        return pixels, (pixels != page.nodata).any(axis=2) if "GDAL_NODATA" in page.tags else None
