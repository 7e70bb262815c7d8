"""What a report says about a clustering. Every part is bounded, however large the data."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from importlib.metadata import version
from typing import NamedTuple

from cluster_gui.analysis.gap import GAP_SOURCE
from cluster_gui.analysis.naming import NamedResult
from cluster_gui.analysis.sensitivity import AGREEMENT_SOURCE
from cluster_gui.analysis.stability import STABILITY_SOURCE
from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Purpose
from cluster_gui.core.progress import portion
from cluster_gui.core.sheet import Sheet
from cluster_gui.core.text import Text, language, tr
from cluster_gui.files.writing.report import Block, Heading, Paragraph, Picture, Report
from cluster_gui.methods.model import TreeModel
from cluster_gui.methods.result import Result
from cluster_gui.methods.steps import Scene
from cluster_gui.summary import sections
from cluster_gui.summary.evidence_sections import (
    describe_choice_of_k,
    describe_sensitivity,
    describe_stability,
    describe_variables,
)
from cluster_gui.summary.sections import Draw
from cluster_gui.summary.settings import notes_on
from cluster_gui.summary.solution import has_worked_solution, worked_solution


class Material(NamedTuple):
    """What a report is made from."""

    named: NamedResult
    draw: Draw = lambda chart: ()
    replay: Sequence[Scene] = ()  # Without it there is no worked solution.
    illustrate: Callable[[Scene], Picture] | None = None


class Section(NamedTuple):
    """A part of a report, which is left out if it has no blocks."""

    id: str
    title: Text
    blocks: Callable[[Material], Iterable[Block]]
    applies: Callable[[Result], object] = lambda result: True
    usual: bool = True  # The others are for the user to ask for.
    numbered: bool = True  # Its tables and figures.
    source: str = ""  # What it cites.


SOLUTION = Section(
    "solution",
    Text("Worked solution"),
    lambda given: worked_solution(given.named.result.data, given.replay, given.illustrate),
    has_worked_solution,
    numbered=False,
)
SECTIONS = [
    Section("data", Text("Data and preparation"), lambda given: sections.describe_data(given.named.result)),
    Section("method", Text("Method"), lambda given: sections.describe_method(given.named.result)),
    Section(
        "notes", Text("Notes"), lambda given: [Paragraph(str(note)) for note in notes_on(given.named.result)]
    ),
    Section(
        "k",
        Text("Choice of k"),
        lambda given: describe_choice_of_k(given.named.result, given.draw),
        lambda result: result.algorithm.name_for(Purpose.CLUSTER_COUNT),
        source=GAP_SOURCE,
    ),
    Section("results", Text("Results"), lambda given: sections.describe_clusters(given.named, given.draw)),
    Section("quality", Text("Quality"), lambda given: sections.describe_quality(given.named)),
    Section(
        "stability",
        Text("Stability"),
        lambda given: describe_stability(given.named),
        usual=False,
        source=STABILITY_SOURCE,
    ),
    Section(
        "sensitivity",
        Text("Sensitivity"),
        lambda given: describe_sensitivity(given.named.result),
        usual=False,
        source=AGREEMENT_SOURCE,
    ),
    Section(
        "variables",
        Text("Clustering of variables"),
        lambda given: describe_variables(given.named.result, given.draw),
        lambda result: len(result.data.features) > 1,
        usual=False,
    ),
    Section(
        "schedule",
        Text("Agglomeration schedule"),
        lambda given: sections.describe_schedule(given.named.result),
        lambda result: isinstance(result.model, TreeModel),
    ),
    SOLUTION,
]
USUAL_SECTIONS = [section for section in SECTIONS if section.usual]


def find_sections(words: str) -> list[Section]:
    """The sections that a list such as “usual,stability” names, in the report's order."""
    named = {section.id: [section] for section in SECTIONS} | {"usual": USUAL_SECTIONS, "all": SECTIONS}
    wanted: list[Section] = []
    for word in map(str.strip, re.split("[,，]", words)):
        if word not in named:
            raise UserError(
                tr("There is no section “{name}”. Choose from: {names}.", name=word, names=list(named))
            )
        wanted += named[word]
    return [section for section in SECTIONS if section in wanted]


def compose(material: Material, title: str = "", chosen: Sequence[Section] = USUAL_SECTIONS) -> Report:
    """The report in the present language. It calls kernels."""
    result = material.named.result
    chosen = [section for section in chosen if section.applies(result)]
    blocks: list[Block] = []
    sources = [result.algorithm.about.source]
    for place, section in enumerate(chosen):
        with portion(place / len(chosen), (place + 1) / len(chosen)):
            try:
                content = list(section.blocks(material))
                sources.append(section.source)
            except UserError as error:  # One analysis that cannot be done must not cost the whole report.
                content = [Paragraph(str(error))]
        if content:
            blocks.append(Heading(str(section.title)))
        for block in content:
            blocks.append(_numbered(block, blocks) if section.numbered else block)
    blocks.append(Heading(tr("References")))
    blocks += [Paragraph(f"[{number}] {each}") for number, each in enumerate(filter(None, sources), 1)]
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
