"""A report as one web page, with its pictures inside it and no script."""

import base64

import jinja2

from cluster_gui.core.resources import RESOURCES
from cluster_gui.core.text import printable
from cluster_gui.files.writing.report import Report, parts


def html_bytes(report: Report) -> bytes:
    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(str(value)),
    )
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    environment.filters["kind"] = lambda block: type(block).__name__
    template = environment.from_string((RESOURCES / "report.html").read_text("utf-8"))
    return template.render(report=report, parts=parts).encode()
