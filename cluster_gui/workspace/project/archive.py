"""The zip archive of a project: a manifest, and the members whose checksums it lists."""

import json
import math
import tokenize
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import numpy as np
from numpy.lib import format as npy

from cluster_gui.core.arrays import AnyArray, Texts
from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.text import tr
from cluster_gui.core.windows import reachable
from cluster_gui.workspace.project.nodes import Damaged, Json, Node, from_newer_version

PROJECT_SUFFIX = ".cgproj"
FORMAT, VERSION = "cluster-workbench-project", 2
MANIFEST, CONTENTS = "project.json", "contents.json"

_DTYPES = {"f": "<f8", "i": "<i8", "u": "<i8", "b": "|b1"}
_CHUNK_BYTES = 2**21
_LINE_CELLS = 2000
_MOST_JSON_BYTES = 2**26
_JSON_SWELLING = 25  # Bytes of memory that a byte of JSON may become.
_TEXT_SWELLING = 8  # The same for a line of ordinary texts.
_UNPACKING_ERRORS = (
    BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    ValueError,
    TypeError,
    SyntaxError,
    OSError,
    OverflowError,
    tokenize.TokenError,
)


def is_project(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_SUFFIX


class Writer:
    """Gives each array a member's name at once, and writes them all at the end. An array is stored once."""

    def __init__(self) -> None:
        self._members: dict[int, tuple[str, AnyArray]] = {}

    def add(self, values: AnyArray | None) -> str | None:
        if values is None:
            return None
        number = len(self._members)
        name = f"texts/{number}.jsonl" if values.dtype == object else f"arrays/{number}.npy"
        return self._members.setdefault(id(values), (name, values))[0]

    def write(self, path: Path, manifest: Json, contents: Json) -> None:
        done, total = 0, sum(values.size for _, values in self._members.values()) + 1
        described = _encoded(contents)
        if len(described) > _MOST_JSON_BYTES:  # It could not be opened again.
            raise UserError(
                tr("The project has too many columns and pinned runs to be saved. Unpin some runs.")
            )
        with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(CONTENTS, described)
            for name, values in self._members.values():
                archive.compression = ZIP_DEFLATED if _shrinks(values) else ZIP_STORED
                with archive.open(name, "w", force_zip64=True) as member:
                    for cells in (_write_texts if values.dtype == object else _write_array)(member, values):
                        done += cells
                        checkpoint(done / total)
            head = {"format": FORMAT, "version": VERSION, "written_by": version("cluster-gui")}
            checksums = {member.filename: member.CRC for member in archive.infolist()}
            archive.writestr(
                MANIFEST, _encoded(head | manifest | {"checksums": checksums}, indent=1), ZIP_DEFLATED
            )


class Reader:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._members: dict[str, AnyArray] = {}
        self._done, self._total = 0, sum(member.file_size for member in archive.infolist()) + 1
        self.manifest = self._json(MANIFEST)
        self.manifest["format"].require(self.manifest["format"].text() == FORMAT)
        self.version = self.manifest["version"].integer(1)
        if self.version > VERSION:
            raise from_newer_version()
        checksums = self.manifest["checksums"]
        listed = [name for name, _ in checksums.entries()]
        for name in [CONTENTS, *listed]:
            # The zip's own checksum is verified as the member is read.
            if name not in archive.NameToInfo or checksums[name].value != archive.getinfo(name).CRC:
                raise Damaged(name)
        self.contents = self._json(CONTENTS)
        for name in listed:
            if name.endswith((".npy", ".jsonl")):
                self._members[name] = self._array(name) if name.endswith(".npy") else self._texts(name)

    def member(self, node: Node) -> AnyArray:
        node.require(node.text() in self._members)
        return self._members[node.text()]

    def keep(self, values: AnyArray) -> str:
        """A name under which these values are a member too, for a migration."""
        self._members[name := f"migrated/{len(self._members)}"] = values
        return name

    @contextmanager
    def _opened(self, name: str, swelling: int) -> Iterator[IO[bytes]]:
        """The library never unpacks more than the declared size, so that bounds time and memory."""
        try:
            member = self._archive.getinfo(name)
            too_large = name.endswith(".json") and member.file_size > _MOST_JSON_BYTES
            if too_large or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise Damaged(name)
            check_memory(member.file_size * swelling)
            with self._archive.open(member) as stream:
                yield stream
        except UserError:
            raise
        except (KeyError, *_UNPACKING_ERRORS) as error:
            raise Damaged(name) from error

    def _advance(self, size: int) -> None:
        self._done += size
        checkpoint(min(1.0, self._done / self._total))

    def _json(self, name: str) -> Node:
        with self._opened(name, _JSON_SWELLING) as stream:
            return Node(json.loads(stream.read(_MOST_JSON_BYTES)), name)

    def _array(self, name: str) -> AnyArray:
        with self._opened(name, 1) as stream:
            if npy.read_magic(stream) != (1, 0):
                raise Damaged(name)
            shape, by_column, dtype = npy.read_array_header_1_0(stream)
            size = self._archive.getinfo(name).file_size - stream.tell()
            if by_column or dtype.str not in _DTYPES.values() or math.prod(shape) * dtype.itemsize != size:
                raise Damaged(name)
            raw = np.empty(size, np.uint8)
            for start in range(0, size, _CHUNK_BYTES):
                chunk = raw[start : start + _CHUNK_BYTES]
                chunk.data[:] = stream.read(len(chunk))  # A short read is a ValueError.
                self._advance(len(chunk))
            return (raw != 0 if dtype.kind == "b" else raw.view(dtype)).reshape(shape)

    def _texts(self, name: str) -> Texts:
        parts = [np.empty(0, object)]
        with self._opened(name, _TEXT_SWELLING) as stream:
            while line := stream.readline(_MOST_JSON_BYTES):
                check_memory(len(line) * _JSON_SWELLING)
                cells = json.loads(line)
                if type(cells) is not list or not cells or not set(map(type, cells)) <= {str, type(None)}:
                    raise Damaged(name)
                shared = dict(zip(cells, cells, strict=True))  # One string for all equal cells.
                parts.append(np.fromiter(map(shared.get, cells), object, len(cells)))
                self._advance(len(line))
        return np.concatenate(parts)


@contextmanager
def reading(path: Path) -> Iterator[Reader]:
    """Whatever is wrong with the file, here or in the block, ends in a UserError."""
    try:
        with reachable(path).open("rb") as file:
            try:
                archive = ZipFile(file)
            except _UNPACKING_ERRORS as error:
                raise Damaged("zip") from error
            yield Reader(archive)
    except Damaged as error:
        raise UserError(
            tr(
                "“{name}” is not a project, or it was damaged or changed by another program (at {place}). "
                "Open another copy of it.",
                name=path.name,
                place=str(error)[:100],
            )
        ) from error
    except OSError as error:
        raise UserError(
            tr("“{path}” cannot be opened: {reason}.", path=path, reason=error.strerror or error)
        ) from error
    except MemoryError as error:
        raise UserError(
            tr("The project does not fit in the free memory. Close other programs, and try again.")
        ) from error


def check_memory(size: int) -> None:
    """Before the system would start to swap."""
    if size > 2**24:
        import psutil

        if size > psutil.virtual_memory().available:
            raise MemoryError


def _shrinks(values: AnyArray) -> bool:
    """Measurements hardly do, and would take most of the time. Whole numbers, such as pixels, do."""
    return values.dtype.kind != "f" or not (np.modf(values.flat[:1000])[0] > 0).any()


def _encoded(value: object, indent: int | None = None) -> bytes:
    # A lone surrogate, as from a file name, becomes the escape that JSON has for it.
    return json.dumps(value, ensure_ascii=False, allow_nan=False, indent=indent).encode(
        errors="backslashreplace"
    )


def _write_array(member: IO[bytes], values: AnyArray) -> Iterator[int]:
    dtype, flat = _DTYPES[values.dtype.kind], values.reshape(-1)
    npy.write_array_header_1_0(member, {"descr": dtype, "fortran_order": False, "shape": values.shape})
    for start in range(0, len(flat), _CHUNK_BYTES // 8):
        chunk = flat[start : start + _CHUNK_BYTES // 8]
        member.write(chunk.astype(dtype, copy=False).tobytes())
        yield len(chunk)


def _write_texts(member: IO[bytes], values: Texts) -> Iterator[int]:
    for start in range(0, len(values), _LINE_CELLS):
        cells = values[start : start + _LINE_CELLS].tolist()
        member.writelines(_lines(cells))
        yield len(cells)


def _lines(cells: list[str | None]) -> list[bytes]:
    """Long texts get shorter lines, so that each stays within the reader's limit."""
    line = _encoded(cells) + b"\n"
    if len(line) <= _CHUNK_BYTES or len(cells) == 1:
        return [line]
    return _lines(cells[: len(cells) // 2]) + _lines(cells[len(cells) // 2 :])
