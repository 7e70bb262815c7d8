"""From cells to a column of numbers or of texts."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np

from cluster_gui.core.arrays import AnyArray, Flags, Floats, Ints, Texts
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Column, Role
from cluster_gui.files.reading.cells import (
    MISSING_TEXTS,
    PLAIN_NUMBER,
    Cell,
    Row,
    to_bound,
    to_number,
    to_text,
)

Piece = AnyArray  # A run of one column's cells: floats where that loses nothing, else the cells themselves.

BATCH_CELLS = 50_000  # Python handles this many between checkpoints.
EXACT_INTEGERS = 2.0**53
CODE = re.compile(r"0\d+|\d{16,}")  # Digits that a float would not give back as they were written.
# The answers to a question of several choices, such as 1,3, unless the comma marks decimals.
CHOICES = re.compile(r"(?:1[0-2]|[1-9])(?:,(?:1[0-2]|[1-9]))+")
_RANGE = re.compile(r"\d[\d.,]* ?(?:[-–—~～至到]|\.\.\.?|…|to) ?\d[\d.,]*\D{0,3}")
_SAMPLE_CELLS = 1000


def to_grid(rows: Sequence[Row], width: int) -> AnyArray:
    """The cells, with short rows padded."""
    if set(map(len, rows)) == {width}:
        return np.fromiter(chain.from_iterable(rows), object, len(rows) * width).reshape(len(rows), width)
    grid = np.full((len(rows), width), "", dtype=object)
    for place, row in enumerate(rows):
        grid[place, : len(row)] = row
    return grid


def to_pieces(rows: Sequence[Row], width: int) -> list[Piece]:
    """One piece for each column."""
    return list(to_grid(rows, width).T)


def to_typed_pieces(rows: Sequence[Row], width: int) -> list[Piece]:
    """For formats that store numbers as numbers: a column of those and of empty cells becomes floats."""
    if set(map(type, chain.from_iterable(rows))) == {float}:
        return compact_columns(to_grid(rows, width), ())
    pieces = to_pieces(rows, width)
    return [piece if str in map(type, piece[piece != ""]) else compact(piece) for piece in pieces]


def compact(piece: Piece) -> Piece:
    """The piece as floats, if it holds only plain numbers and empty cells."""
    with suppress(ValueError):
        numbers = np.where(piece == "", np.nan, piece).astype(np.float64)
        if not (np.abs(numbers) >= EXACT_INTEGERS).any():
            return numbers
    return piece


def compact_columns(grid: AnyArray, gaps: Collection[str]) -> list[Piece]:
    """Each column's compact piece. Where all hold only plain numbers and `gaps`, they are read at once."""
    cells = grid.ravel().tolist()
    with suppress(ValueError):
        filled_in: Iterable[Any] = map(dict.fromkeys(gaps, math.nan).get, cells, cells) if gaps else cells
        numbers = np.fromiter(map(float, filled_in), np.float64, len(cells)).reshape(grid.shape)
        if not (np.abs(numbers) >= EXACT_INTEGERS).any():
            return list(numbers.T.copy())
    return [compact(piece) for piece in grid.T]


def is_verbatim(cells: Sequence[str], marks: str) -> bool:
    """Whether a column that starts with these cells must be kept as it is written."""
    if any(map(CODE.fullmatch, map(str.strip, cells))):
        return True
    if marks[0] == "." and all(map(PLAIN_NUMBER.fullmatch, cells)):
        return False
    numbers, words = _tally(cells, marks[0])
    return words > numbers


def join(name: str, pieces: Sequence[Piece], marks: str = ".") -> Column:
    """Numbers, unless most cells are words. Of the decimal `marks`, the first that reads most is used."""
    if pieces and all(piece.dtype != object for piece in pieces):
        values = np.concatenate(pieces, dtype=np.float64)
        if not np.isinf(values).any():
            return Column(name, Role.FEATURE, values)
    stride = sum(map(len, pieces)) // _SAMPLE_CELLS + 1
    parsed = sum(np.count_nonzero(~np.isnan(piece[::stride])) for piece in pieces if piece.dtype != object)
    sample = [cell for piece in pieces if piece.dtype == object for cell in piece[::stride]]
    tallies = {mark: _tally(sample, mark) for mark in marks}
    decimal = max(marks, key=lambda mark: tallies[mark][0])
    numbers, words = tallies[decimal]
    if words > numbers + parsed or _are_categories(sample, marks):
        return Column(name, Role.IGNORED, texts=_texts(pieces, sample))
    column = _number_column(name, pieces, decimal)
    if column.texts is not None and column.missing.all():  # Words too sparse for the sample.
        return Column(name, Role.IGNORED, texts=column.texts)
    return column


def stray_rows(column: Column) -> Ints:
    """The rows in which a column of numbers holds something else."""
    if column.numbers is None or column.texts is None:
        return np.empty(0, np.int64)
    gaps = np.flatnonzero(column.missing)
    return gaps[column.texts[gaps].astype(np.bool_)]


def filled(column: Column) -> Flags:
    flags = ~column.missing
    flags[stray_rows(column)] = True
    return flags


def find_texts(column: Column, traces: Sequence[str], test: Callable[[str], object]) -> dict[int, str]:
    """The texts that pass a test, by row. Each holds one of the `traces`, which are quicker to seek."""
    found: dict[int, str] = {}
    for rows, batch in _batches([] if column.texts is None else [column.texts]):
        distinct = set(batch.tolist()) - {None}
        joined = "\n".join(distinct).lower()
        if any(trace in joined for trace in traces) and (passing := set(filter(test, distinct))):
            found.update(
                (row, text) for row, text in enumerate(batch.tolist(), rows.start) if text in passing
            )
    return found


def _are_categories(cells: Sequence[Cell], marks: str) -> bool:
    """Whether the numbers stand among lists of choices, or among ranges and their open ends."""
    texts = {cell.strip() for cell in cells if isinstance(cell, str)}
    with_commas = [text for text in texts if "," in text]
    if with_commas and all(map(CHOICES.fullmatch, with_commas)):
        return "," not in marks or any(text.count(",") > 1 for text in with_commas)
    return any(map(_RANGE.fullmatch, texts)) and any(to_bound(text, marks[0]) is not None for text in texts)


def _tally(cells: Sequence[Cell], decimal: str) -> tuple[int, int]:
    """How many cells are numbers, and how many are words."""
    values = [to_number(cell, decimal) for cell in cells]
    return sum(value is not None and not math.isnan(value) for value in values), values.count(None)


def _batches(pieces: Sequence[Piece]) -> Iterator[tuple[slice, Piece]]:
    """Short runs of cells, with the rows that they fill."""
    row = 0
    for piece in pieces:
        for start in range(0, len(piece), BATCH_CELLS):
            checkpoint()
            batch = piece[start : start + BATCH_CELLS]
            yield slice(row, row + len(batch)), batch
            row += len(batch)


def _texts(pieces: Sequence[Piece], sample: Sequence[Cell]) -> Texts:
    written = {to_text(cell) for cell in sample} - MISSING_TEXTS
    country_codes = len(written) > 1 and all(len(text) == 2 and text.isupper() for text in written)
    missing = MISSING_TEXTS - {"NA"} if country_codes else MISSING_TEXTS
    texts = np.empty(sum(map(len, pieces)), dtype=object)
    for rows, batch in _batches(pieces):
        cells = batch.tolist()
        tidy = {cell: None if (text := to_text(cell)) in missing else text for cell in set(cells)}
        texts[rows] = list(map(tidy.__getitem__, cells))
    return texts


def _number_column(name: str, pieces: Sequence[Piece], decimal: str) -> Column:
    """Words and infinities count as missing. They keep their text, as do bounds and codes."""
    numbers: Floats = np.empty(sum(map(len, pieces)))
    texts: Texts | None = None
    for rows, batch in _batches(pieces):
        if batch.dtype == object:
            values = [to_number(cell, decimal) for cell in batch]
            numbers[rows] = [math.inf if value is None else value for value in values]
            codes = [isinstance(cell, str) and bool(CODE.fullmatch(cell.strip())) for cell in batch]
        else:
            numbers[rows], codes = batch, [False]
        strays = np.isinf(numbers[rows])
        if strays.any() or any(codes):
            texts = np.empty(len(numbers), dtype=object) if texts is None else texts
            kept = strays | codes
            texts[rows][kept] = [to_text(cell) for cell in batch[kept]]
            words = texts[rows][strays].tolist()
            bounds = {word: to_bound(word, decimal) for word in set(words)}
            numbers[rows][strays] = np.array([bounds[word] for word in words], np.float64)
    return Column(name, Role.FEATURE, numbers, texts)
