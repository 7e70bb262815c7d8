"""Telling a file's format from its first bytes, and handing it to that format's reader."""

import gzip
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import chain
from typing import IO, cast

from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import checkpoint, portion
from cluster_gui.core.table import Column, Table
from cluster_gui.core.text import Text, show, tr
from cluster_gui.files.reading.assembly import assemble
from cluster_gui.files.reading.attempt import PREVIEW_ROWS, Attempt
from cluster_gui.files.reading.declared import is_arff
from cluster_gui.files.reading.decoding import encoding_name, in_utf8, line_blocks
from cluster_gui.files.reading.delimited import read_delimited
from cluster_gui.files.reading.frames import read_parquet, read_statistics
from cluster_gui.files.reading.matlab import is_octave, read_mat, read_octave
from cluster_gui.files.reading.matrices import read_npy, read_npz
from cluster_gui.files.reading.pictures import read_picture
from cluster_gui.files.reading.points import are_points, read_points
from cluster_gui.files.reading.positions import names_positions
from cluster_gui.files.reading.problems import (
    MAX_LOADED_BYTES,
    MAX_STREAMED_BYTES,
    AmbiguousTable,
    NoNumbers,
    check_size,
    unpacking,
)
from cluster_gui.files.reading.records import is_json, read_json, read_plain_json
from cluster_gui.files.reading.sparse import is_libsvm, read_arff, read_libsvm
from cluster_gui.files.reading.triangles import is_ragged, matrix_in_text
from cluster_gui.files.reading.workbooks import read_workbook

SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".dat", ".data", ".tab", ".arff", ".gz", ".json", ".jsonl"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".npy", ".npz", ".mat"),
    *(".sav", ".zsav", ".dta", ".parquet", ".libsvm", ".svm", ".svmlight"),
    *(".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff"),
)
CHUNK_BYTES = 2**21
_HEAD_BYTES = 20_000
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_OTHER_DOCUMENT = re.compile(r"(?i)\s*(?:%PDF-|\{\\rtf|<(?:\?xml|!doctype|html|table|meta|head)\b)")


def read_stream(stream: IO[bytes], suffix: str, attempt: Attempt) -> Table:
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    magic = stream.read(20)
    stream.seek(0)
    check_size(size, MAX_STREAMED_BYTES)
    if (picture := read_picture(stream, magic, attempt)) is not None:
        return picture
    if magic.startswith(b"\xd0\xcf\x11\xe0"):
        check_size(size, MAX_LOADED_BYTES)
        return read_workbook(stream, None, attempt)
    if magic.startswith(b"PK\x03\x04"):
        return _read_archive(stream, attempt)
    if magic.startswith(b"\x93NUMPY"):
        columns = read_npy(stream, attempt)
    elif re.match(rb"MATLAB \d\.\d MAT-file", magic) or (suffix == ".mat" and b"\0" in magic):
        columns = read_mat(stream, attempt)
    elif re.match(rb"\$FL[23]", magic):
        columns = read_statistics(stream, "SPSS", attempt)
    elif re.match(rb"<stata_dta>|[f-s][\x01\x02]\x01", magic):  # Before Stata 13, a version and a byte order.
        columns = read_statistics(stream, "Stata", attempt)
    elif re.match(rb"PAR1[^ -~\t\r\n]", magic):  # Unlike a header that starts with the name PAR1.
        columns = read_parquet(stream, attempt)
    else:
        unpacked = cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if magic.startswith(b"\x1f\x8b") else stream
        with _naming_the_encoding(attempt):
            chunks = in_utf8(_chunks(unpacked, stream, size, attempt), attempt)
            return assemble(_read_text(chunks, attempt), attempt)
    return assemble(columns, attempt)


def _read_archive(stream: IO[bytes], attempt: Attempt) -> Table:
    with unpacking("Excel / zip"):
        archive = zipfile.ZipFile(stream)
    names = archive.namelist()
    if all(name.endswith(".npy") for name in names):
        with unpacking("NumPy"):
            columns = read_npz(archive, attempt)
        return assemble(columns, attempt)
    if _WORKBOOK_PARTS.isdisjoint(names):
        raise UserError(
            tr("This is an archive or a document, not a table. Unpack it, or copy the table and paste it.")
        )
    return read_workbook(stream, archive, attempt)


@contextmanager
def _naming_the_encoding(attempt: Attempt) -> Iterator[None]:
    """A wrong guess at the encoding may be why the text is no table."""
    try:
        yield
    except AmbiguousTable as error:
        guess = None if attempt.asked.encoding else attempt.used.encoding
        if not guess or guess in str(error) or (guess == "utf-8" and not isinstance(error, NoNumbers)):
            raise
        advice = Text(
            "The text was read as {name}. If it looks garbled, choose another encoding.",
            name=encoding_name(guess),
        )
        raise AmbiguousTable(show((str(error), advice))) from error


def _chunks(unpacked: IO[bytes], file: IO[bytes], size: int, attempt: Attempt) -> Iterator[bytes]:
    total = 0
    while True:
        with unpacking("gzip") if unpacked is not file else nullcontext():
            chunk = unpacked.read(CHUNK_BYTES)
        if not chunk:
            return
        total += len(chunk)
        share = attempt.share = file.tell() / size
        # Once there is enough to go by, the size is projected, so that a refusal comes early.
        check_size(total / share if total > 16 * CHUNK_BYTES else total, MAX_STREAMED_BYTES)
        checkpoint(share)
        yield chunk


def _read_text(chunks: Iterator[bytes], attempt: Attempt) -> list[Column]:
    with portion(0, 0):  # Only parsing counts as progress.
        first = next(chunks, b"")
    head = first[:_HEAD_BYTES].decode(errors="ignore")
    attempt.lines = [line[:300] for line in re.split(r"\r\n?|\n", head)[:PREVIEW_ROWS]]
    if not first.strip() and len(first) < CHUNK_BYTES:
        raise UserError(tr("The file is empty."))
    if _OTHER_DOCUMENT.match(head):
        raise UserError(
            tr(
                "This is a web page or a document, not a table. "
                "Open it in Excel and save it as .xlsx, or copy the table and paste it."
            )
        )
    chunks = chain([first], chunks)
    if is_arff(head):
        return read_arff(line_blocks(chunks), attempt)
    if attempt.asked.separator is None and attempt.asked.skip is None:
        if is_octave(head):
            return read_octave(_whole(chunks), attempt)
        if is_libsvm(head):
            return read_libsvm(line_blocks(chunks), attempt)
        if is_json(head):
            return read_json(_whole(chunks), attempt)
        if are_points(head) and not names_positions(head):
            text = _whole(chunks)
            return read_plain_json(text, attempt) or read_points(text, attempt)
    if len(first) < CHUNK_BYTES // 2 or is_ragged(first.decode(errors="ignore")):
        text = _whole(chunks)
        if matrix := matrix_in_text(text, attempt):
            return matrix
        chunks = (text[start : start + CHUNK_BYTES].encode() for start in range(0, len(text), CHUNK_BYTES))
    return read_delimited(line_blocks(chunks), attempt)


def _whole(chunks: Iterator[bytes]) -> str:
    texts, size = [], 0
    with portion(0, 0.1):
        for chunk in chunks:
            check_size(size := size + len(chunk), MAX_LOADED_BYTES)
            texts.append(chunk.decode())
    return "".join(texts)
