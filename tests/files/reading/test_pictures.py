import io
import zlib

import numpy as np
import pytest
import tifffile
from PIL import Image
from scipy.io import savemat

from cluster_gui import UserError, cluster, read_table

PIXELS = np.random.default_rng(0).integers(0, 256, (4, 6, 3), np.uint8)
CUBE = np.random.default_rng(1).integers(0, 4000, (4, 6, 5), np.uint16)


def pixels_of(table):
    return np.column_stack([column.numbers for column in table.columns[:-2]]).reshape(table.picture)


@pytest.mark.parametrize("suffix", [".png", ".bmp", ".tif", ".misnamed"])
def test_the_rows_are_the_pixels_line_by_line(tmp_path, suffix):
    Image.fromarray(PIXELS).save(path := tmp_path / f"图{suffix}", "PNG" if suffix == ".misnamed" else None)
    table = read_table(path)
    np.testing.assert_array_equal(pixels_of(table), PIXELS)
    assert [(column.name, column.role, column.cell(7)) for column in table.columns[3:]] == [
        ("x", "ignored", "1"),
        ("y", "ignored", "1"),
    ]
    assert (table.layout, read_table(path, layout="points").layout) == ("picture", "points")


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif"])
def test_a_photo_is_turned_upright(tmp_path, suffix):
    sideways, exif = np.zeros((16, 32, 3), np.uint8), Image.Exif()
    sideways[:, :16] = 255
    exif[0x0112] = 6  # The stored left side is the top.
    Image.fromarray(sideways).save(tmp_path / f"a{suffix}", exif=exif)
    upright = pixels_of(read_table(tmp_path / f"a{suffix}"))
    assert upright.shape == (32, 16, 3)
    assert upright[:16].min() > 250 and upright[16:].max() < 5


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
@pytest.mark.parametrize("missing", ["drop", "mean"])
def test_transparent_pixels_are_left_out(tmp_path, mode, missing):
    alpha = np.full((4, 6, 1), 255, np.uint8)
    alpha[0, :2] = 0
    Image.fromarray(np.dstack([PIXELS, alpha])).convert(mode).save(tmp_path / "a.png")
    result = cluster(read_table(tmp_path / "a.png"), "kmeans", k=2, missing=missing)
    assert (result.rows.tolist(), result.notes[0]) == (list(range(2, 24)), "2 pixels are transparent.")


@pytest.mark.parametrize(
    "options",
    [
        {"planarconfig": "contig"},
        {"planarconfig": "separate"},
        {},
        {"planarconfig": "contig", "compression": "lzw"},
    ],
    ids=["interleaved", "planes", "pages", "compressed"],
)
def test_every_band_of_a_tiff_is_a_feature(tmp_path, options):
    stored = CUBE if options.get("planarconfig") == "contig" else np.moveaxis(CUBE, 2, 0)
    tifffile.imwrite(tmp_path / "a.tif", stored, photometric="minisblack", **options)
    np.testing.assert_array_equal(pixels_of(read_table(tmp_path / "a.tif")), CUBE)


def test_sixteen_bits_are_kept(tmp_path):
    Image.fromarray(CUBE[:, :, 0]).save(tmp_path / "a.png")
    np.testing.assert_array_equal(pixels_of(read_table(tmp_path / "a.png")), CUBE[:, :, :1])


def test_an_array_of_three_axes_is_a_picture_unless_it_has_a_label_for_each_image(tmp_path):
    np.save(tmp_path / "a.npy", CUBE)
    savemat(tmp_path / "a.mat", {"cube": CUBE, "gt": CUBE[:, :, 0] % 3})
    np.savez(tmp_path / "stack.npz", images=CUBE, labels=np.arange(4) % 2)
    np.testing.assert_array_equal(pixels_of(read_table(tmp_path / "a.npy")), CUBE)
    np.testing.assert_array_equal(pixels_of(read_table(tmp_path / "a.mat")), CUBE)
    assert len(read_table(tmp_path / "stack.npz")) == 4
    assert (
        cluster(CUBE, "kmeans", k=2).labels.tolist()
        == cluster(CUBE.reshape(24, 5), "kmeans", k=2).labels.tolist()
    )


def test_a_table_is_a_gray_picture_when_asked(tmp_path):
    np.save(tmp_path / "a.npy", CUBE[:, :, 0])
    np.testing.assert_array_equal(pixels_of(read_table(tmp_path / "a.npy", layout="picture")), CUBE[:, :, :1])


def test_a_table_that_starts_like_a_bitmap_is_a_table(tmp_path):
    (tmp_path / "a.csv").write_text("BMI,age\n21.5,30\n25.1,41\n", "utf-8")
    assert len(read_table(tmp_path / "a.csv")) == 2


@pytest.mark.parametrize("side", [6000, 60_000])
def test_a_picture_beyond_the_limit_is_refused_before_it_is_unpacked(tmp_path, side):
    Image.fromarray(PIXELS).save(stream := io.BytesIO(), "PNG")
    data = bytearray(stream.getvalue())
    data[16:24] = side.to_bytes(4) * 2
    data[29:33] = zlib.crc32(data[12:29]).to_bytes(4)
    (tmp_path / "a.png").write_bytes(data)
    with pytest.raises(UserError, match="25,000,000 pixels"):
        read_table(tmp_path / "a.png")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", ["PNG", "JPEG", "BMP", "TIFF"])
def test_damage_gives_a_picture_or_a_message(tmp_path, kind):
    Image.fromarray(PIXELS).save(stream := io.BytesIO(), kind)
    whole, random, refused = np.frombuffer(stream.getvalue(), np.uint8), np.random.default_rng(0), 0
    for attempt in range(60):
        damaged = whole[: random.integers(20, len(whole)) if attempt % 3 == 0 else None].copy()
        damaged[random.integers(10, len(damaged), size=2)] ^= np.uint8(random.integers(1, 256))
        (tmp_path / "a").write_bytes(damaged.tobytes())
        try:
            assert len(read_table(tmp_path / "a"))
        except UserError:
            refused += 1
    assert refused
