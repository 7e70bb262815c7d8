"""Writing tables, trees and reports, in short batches so that a job shows progress and can be cancelled."""

from pathlib import Path

from cluster_gui.files.saving import replacing
from cluster_gui.files.writing.report import Report


def write_report(path: Path, report: Report) -> None:
    """A report as a file: Word if the name ends in .docx, else HTML."""
    from cluster_gui.files.writing.html import html_bytes
    from cluster_gui.files.writing.word import word_bytes

    with replacing(path) as temporary:
        temporary.write_bytes(word_bytes(report) if path.suffix.lower() == ".docx" else html_bytes(report))
