"""Web pages that hold their own pictures: a report, which has no script, and a replay."""

import base64

import jinja2

from cluster_gui.core.resources import RESOURCES
from cluster_gui.core.text import printable, tr
from cluster_gui.files.writing.report import Report, Slides, parts


def html_bytes(report: Report) -> bytes:
    return _rendered("report.html", report=report)


def slides_bytes(slides: Slides) -> bytes:
    words = {
        "first": tr("First step"),
        "back": tr("Step back"),
        "forward": tr("Step forward"),
        "last": tr("Last step"),
        "timeline": tr("Timeline"),
        "problem": tr("Problem"),
    }
    count = len(slides.slides)
    places = [tr("Step {step} of {count}", step=step + 1, count=count) for step in range(count)]
    return _rendered("replay.html", report=slides.front, replay=slides, words=words, places=places)


def _rendered(template: str, **values: object) -> bytes:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(RESOURCES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if hasattr(value, "__html__") else printable(str(value)),
    )
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.globals["parts"] = parts
    return environment.get_template(template).render(values).encode()
