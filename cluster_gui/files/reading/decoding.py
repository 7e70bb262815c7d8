"""From a stream of bytes in any encoding to blocks of whole lines in UTF-8."""

import codecs
import re
from collections.abc import Iterable, Iterator

from cluster_gui.core.errors import UserError
from cluster_gui.core.text import tr
from cluster_gui.files.reading.attempt import Attempt
from cluster_gui.files.reading.problems import MAX_LINE_BYTES, MEGABYTE, AmbiguousTable, wrong_encoding

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252"]
_BEYOND_ASCII = re.compile(rb"[\x00\x80-\xff]")
_LEAD_BYTES = 40  # The start of the word in which they occur.
_LINES_IN_A_CELL = 100
# A copy that broke off leaves zero bytes: a disk's sector of them anywhere, or at the end more than a
# character has.
_HOLE = bytes(512)
_BLANK_END = bytes(4)


def in_utf8(chunks: Iterable[bytes], attempt: Attempt) -> Iterator[bytes]:
    """The chunks in UTF-8. ASCII fits every encoding, so the first bytes beyond it decide."""
    decoder = None if attempt.asked.encoding is None else _decoder(attempt.asked.encoding)
    attempt.use(encoding=attempt.asked.encoding or "utf-8")
    for chunk in _undamaged(chunks):
        plain = chunk.rstrip(b"\0")
        if decoder is None and (not plain.isascii() or b"\0" in plain):
            start = next(_BEYOND_ASCII.finditer(chunk)).start()
            encoding = _detect(chunk[max(0, start - _LEAD_BYTES) // 2 * 2 :])
            attempt.use(encoding=encoding)
            decoder = _decoder(encoding)
        text = plain if decoder is None else _transcode(decoder, chunk, attempt)
        yield text.replace(b"\x1a", b"")  # The end-of-file mark of DOS.
    if decoder is not None and decoder.getstate()[0]:
        raise UserError(tr("The file ends in the middle of a character, so it was probably truncated."))


def line_blocks(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Each block ends a line outside quotes. A last line that has no line end is a block of its own."""
    rest = b""
    for chunk in chunks:
        if cut := _last_line_end(chunk, quotes=rest.count(b'"')):
            yield b"".join((rest, memoryview(chunk)[:cut]))
            rest = b""
        rest += chunk[cut:]
        if len(rest) > MAX_LINE_BYTES:
            limit = MAX_LINE_BYTES // MEGABYTE
            raise UserError(tr("A line is longer than {limit} MB, which is the limit.", limit=limit))
    if rest:
        yield rest


def encoding_name(encoding: str) -> str:
    """The name by which people know an encoding."""
    name = encoding.upper().replace("_", "-")
    return {"GB18030": "GBK", "UTF-8-SIG": "UTF-8"}.get(name, re.sub(r"^CP(?=125)", "Windows-", name))


def _undamaged(chunks: Iterable[bytes]) -> Iterator[bytes]:
    end = b""
    for chunk in chunks:
        end = (end + chunk[-len(_BLANK_END) :])[-len(_BLANK_END) :]
        if b"\0" in chunk and _HOLE in chunk:
            _detect(chunk[: chunk.index(_HOLE)].rstrip(b"\0"))  # In a binary file, zeros are no damage.
            raise _half_copied()
        yield chunk
    if end == _BLANK_END:
        raise _half_copied()


def _half_copied() -> UserError:
    return UserError(
        tr("Part of the file is only zero bytes, so it is damaged or truncated. Copy or download it again.")
    )


def _detect(chunk: bytes) -> str:
    import chardet

    encoding = chardet.detect(chunk, include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise UserError(
            tr("This is a binary file, not a table. Save the data as CSV or as an Excel workbook.")
        )
    return codecs.lookup(encoding).name


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)  # Refuses codecs that are not for text, such as zip.
        return codecs.getincrementaldecoder(encoding)()
    except (LookupError, ValueError) as error:
        raise AmbiguousTable(
            tr("There is no encoding “{name}”. Try utf-8, utf-16, gbk or cp1252.", name=encoding)
        ) from error


def _transcode(decoder: codecs.IncrementalDecoder, chunk: bytes, attempt: Attempt) -> bytes:
    try:
        text = decoder.decode(chunk)
    except UnicodeError as error:
        raise wrong_encoding(attempt.used.encoding) from error
    # Padding and byte order marks.
    return text.replace("\0", "").replace("\ufeff", "").encode(errors="replace")


def _last_line_end(chunk: bytes, quotes: int) -> int:
    """Where the last whole line ends, or 0. `quotes` of the line that the chunk continues come before it."""
    # A final carriage return may be half of a line end.
    last = cut = chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1
    if quotes or b'"' in chunk:
        quotes += chunk.count(b'"', 0, cut)
    for _ in range(_LINES_IN_A_CELL):
        if quotes % 2 == 0 or not cut:
            return cut
        earlier = chunk.rfind(b"\n", 0, cut - 1) + 1
        quotes -= chunk.count(b'"', earlier, cut)
        cut = earlier
    return last  # The odd quote is a stray one, as in 5".
