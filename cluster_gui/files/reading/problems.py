"""Why a file may be refused: it is ambiguous, damaged or beyond the limits."""

from collections.abc import Iterator
from contextlib import contextmanager

from cluster_gui.core.arrays import AnyArray
from cluster_gui.core.errors import Cancelled, UserError
from cluster_gui.core.text import tr

MEGABYTE = 2**20
MAX_CELLS = 500_000_000
MAX_COLUMNS = 100_000
MAX_STREAMED_BYTES = 8192 * MEGABYTE  # Delimited text and arrays, unpacked.
MAX_LOADED_BYTES = 1024 * MEGABYTE  # Workbooks and JSON, which take several times their size in memory.
MAX_SHEET_CELLS = 100_000_000
MAX_LINE_BYTES = 16 * MEGABYTE
_FREE_CELLS = 5_000_000  # However empty, so many take about 200 MB and two seconds.
_CELLS_FOR_A_VALUE = 50


class AmbiguousTable(UserError):
    """A reading that an override of the encoding, separator, decimal mark, header or sheet can mend."""


class NoNumbers(AmbiguousTable):
    def __init__(self, message: str = "") -> None:  # Unpickling passes the message.
        super().__init__(
            message
            or tr(
                "No column of numbers was found. If there is one, check the separator and the decimal mark."
            )
        )


def wrong_encoding(name: str | None) -> AmbiguousTable:
    return AmbiguousTable(
        tr("Part of the file is not text in the encoding {name}. Choose another encoding.", name=name)
    )


def is_too_sparse(cells: int, written: int) -> bool:
    """Whether a table is out of all proportion to the values that its file spells out."""
    return cells > _FREE_CELLS + _CELLS_FOR_A_VALUE * written


def check_shape(rows: int, columns: int, cells: int | None = None) -> None:
    if columns > MAX_COLUMNS:
        raise UserError(
            tr(
                "The table has {columns} columns, and the limit is {limit}. Put one sample in each row.",
                columns=columns,
                limit=MAX_COLUMNS,
            )
        )
    if rows * columns > (limit := cells or MAX_CELLS):
        raise UserError(
            tr("The table has more than {limit} cells, which is the limit. Save a part of it.", limit=limit)
        )


def check_size(size: float, limit: int) -> None:
    if size > limit:
        raise UserError(
            tr(
                "The file unpacks to more than {limit} MB, which is the limit for its format. "
                "Save a part of it.",
                limit=limit // MEGABYTE,
            )
        )


def refuse_complex(values: AnyArray) -> None:
    if values.dtype.kind == "c":
        raise UserError(
            tr("Complex numbers cannot be clustered. Give their real and imaginary parts as two columns.")
        )


@contextmanager
def unpacking(format_name: str) -> Iterator[None]:
    """Around a library's reader, which may raise anything on damaged bytes, even a Rust panic."""
    try:
        yield
    except (UserError, Cancelled, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        raise UserError(
            tr(
                "This {format} file is damaged or truncated. Save or download it again. ({detail})",
                format=format_name,
                detail=str(error)[:120] or type(error).__name__,
            )
        ) from error
