"""What a report says about a clustering. Every part is bounded, however large the data."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from importlib.metadata import version
from typing import NamedTuple

from cluster_gui.analysis.naming import NamedResult
from cluster_gui.core.progress import portion
from cluster_gui.core.sheet import Sheet
from cluster_gui.core.text import Text, language, tr
from cluster_gui.files.writing.report import Block, Heading, Paragraph, Picture, Report
from cluster_gui.methods.steps import Scene
from cluster_gui.summary import sections
from cluster_gui.summary.settings import notes_on
from cluster_gui.summary.solution import worked_solution


class Material(NamedTuple):
    """What a report is made from."""

    named: NamedResult
    pictures: Sequence[Picture] = ()
    replay: Sequence[Scene] = ()  # Without it there is no worked solution.
    illustrate: Callable[[Scene], Picture] | None = None


class Section(NamedTuple):
    """A part of a report, which is left out if it has no blocks."""

    title: Text
    blocks: Callable[[Material], Iterable[Block]]
    numbered: bool = True  # Its tables and figures.


SECTIONS = [
    Section(Text("Data and preparation"), lambda given: sections.describe_data(given.named.result)),
    Section(Text("Method"), lambda given: sections.describe_method(given.named.result)),
    Section(Text("Notes"), lambda given: [Paragraph(str(note)) for note in notes_on(given.named.result)]),
    Section(Text("Results"), lambda given: sections.describe_clusters(given.named, given.pictures)),
    Section(Text("Quality"), lambda given: sections.describe_quality(given.named)),
    Section(Text("Agglomeration schedule"), lambda given: sections.describe_schedule(given.named.result)),
    Section(
        Text("Worked solution"),
        lambda given: worked_solution(given.named.result.data, given.replay, given.illustrate),
        numbered=False,
    ),
    Section(Text("Reference"), lambda given: [Paragraph(f"[1] {given.named.result.algorithm.about.source}")]),
]


def compose(material: Material, title: str = "", chosen: Sequence[Section] = SECTIONS) -> Report:
    """The report in the present language. It calls kernels."""
    blocks: list[Block] = []
    for place, section in enumerate(chosen):
        with portion(place / len(chosen), (place + 1) / len(chosen)):
            for index, block in enumerate(section.blocks(material)):
                if index == 0:
                    blocks.append(Heading(str(section.title)))
                blocks.append(_numbered(block, blocks) if section.numbered else block)
    result = material.named.result
    source = result.data.table.title
    usual = tr("Cluster analysis of {name}", name=source) if source else tr("Cluster analysis")
    made = tr("Made with Cluster Workbench {version}", version=version("cluster-gui"))
    subtitle = f"{result.algorithm.about.name} · {made}"
    return Report(title or usual, subtitle, language().replace("_", "-"), blocks)


def _numbered(block: Block, earlier: Sequence[Block]) -> Block:
    number = 1 + len([each for each in earlier if type(each) is type(block)])
    if isinstance(block, Sheet):
        return replace(block, title=tr("Table {number}. {caption}", number=number, caption=block.title))
    if isinstance(block, Picture):
        return replace(block, title=tr("Figure {number}. {caption}", number=number, caption=block.title))
    return block
