"""What a report says about a clustering. Every part is bounded, however large the data."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from importlib.metadata import version

from cluster_gui.core.progress import portion
from cluster_gui.core.text import language, tr
from cluster_gui.files.writing.report import Block, Grid, Heading, Paragraph, Picture, Report
from cluster_gui.methods.steps import Scene
from cluster_gui.summary.findings import describe_clusters, describe_quality, describe_schedule
from cluster_gui.summary.procedure import describe_data, describe_method
from cluster_gui.summary.solution import worked_solution
from cluster_gui.workspace.clustering import Clustering


def compose(
    clustering: Clustering,
    pictures: Sequence[Picture] = (),
    illustrate: Callable[[Scene], Picture] | None = None,
    *,
    title: str = "",
    worked: bool = True,
) -> Report:
    """For workers, in the present language. `illustrate` draws a step of the worked solution."""
    about, source = clustering.result.algorithm.about, clustering.document.table.title
    sections: list[Iterable[Block]] = [
        describe_data(clustering),
        describe_method(clustering),
        describe_clusters(clustering, pictures),
        describe_quality(clustering),
        describe_schedule(clustering),
    ]
    blocks: list[Block] = []
    for place, section in enumerate(sections):
        with portion(place / (len(sections) + 1), (place + 1) / (len(sections) + 1)):
            blocks += section
    blocks = list(_numbered(blocks))
    with portion(len(sections) / (len(sections) + 1), 1):
        blocks += worked_solution(clustering, illustrate) if worked else []
    blocks += [Heading(tr("Reference")), Paragraph(f"[1] {about.source}")]
    usual = tr("Cluster analysis of {name}", name=source) if source else tr("Cluster analysis")
    made = tr("Made with Cluster Workbench {version}", version=version("cluster-gui"))
    return Report(title or usual, f"{about.name} · {made}", language().replace("_", "-"), blocks)


def _numbered(blocks: Iterable[Block]) -> Iterator[Block]:
    tables = figures = 0
    for block in blocks:
        match block:
            case Grid():
                tables += 1
                yield replace(
                    block, caption=tr("Table {number}. {caption}", number=tables, caption=block.caption)
                )
            case Picture():
                figures += 1
                yield replace(
                    block, caption=tr("Figure {number}. {caption}", number=figures, caption=block.caption)
                )
            case _:
                yield block
