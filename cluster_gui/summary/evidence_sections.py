"""The sections of a report that weigh the result: k, other choices, stability, and the variables."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cluster_gui.analysis.choice_of_k import choice_of_k
from cluster_gui.analysis.naming import NamedResult
from cluster_gui.analysis.sensitivity import check_sensitivity
from cluster_gui.analysis.stability import check_stability
from cluster_gui.analysis.variables import cluster_variables
from cluster_gui.core.progress import portion
from cluster_gui.core.sheet import decimals, listing
from cluster_gui.core.text import show, tr
from cluster_gui.files.writing.report import Block, Paragraph
from cluster_gui.methods.result import Result
from cluster_gui.summary.justification import (
    justification,
    k_legend,
    k_notes,
    k_sheet,
    sensitivity_findings,
    sensitivity_method,
    sensitivity_sheet,
    sensitivity_verdict,
    stability_method,
)
from cluster_gui.summary.sections import MOST_FEATURES, Draw, cut_short
from cluster_gui.summary.sheets import stability_sheet

_LISTED_CLUSTERS = 40


def describe_choice_of_k(result: Result, draw: Draw) -> Iterator[Block]:
    with portion(0, 0.9):
        choice = choice_of_k(result)
    yield from map(Paragraph, justification(choice, result))
    yield k_sheet(choice)
    yield Paragraph(show((k_legend(choice), *k_notes(choice, result))), note=True)
    for picture in draw("criteria"):
        yield picture
        key = tr(
            "The band marks the k that was used, a filled dot each preference, and a bar one standard error."
        )
        yield Paragraph(key, note=True)


def describe_sensitivity(result: Result) -> Iterator[Block]:
    sensitivity = check_sensitivity(result)
    yield Paragraph(str(sensitivity_method()))
    yield Paragraph(show((sensitivity_verdict(sensitivity), *sensitivity_findings(sensitivity))))
    yield sensitivity_sheet(sensitivity)
    if sensitivity.notes:
        yield Paragraph(show(tuple(sensitivity.notes)), note=True)


def describe_stability(named: NamedResult) -> Iterator[Block]:
    stability = check_stability(named.result)
    yield Paragraph(show((stability_method(named.result), stability.summary())))
    sheet = stability_sheet(named, stability)
    yield replace(sheet, excerpt=sheet.lines[:_LISTED_CLUSTERS])
    yield from cut_short(sheet.count, _LISTED_CLUSTERS)


def describe_variables(result: Result, draw: Draw) -> Iterator[Block]:
    variables = cluster_variables(result.data)
    height = variables.natural_height
    groups = variables.groups(height)
    count = int(groups.max()) + 1
    yield Paragraph(
        tr(
            "The features themselves were clustered (R-type) by average linkage on the distance 1 − |r|, "
            "where r is their correlation. A cut at {height} leaves {count} {count:group|groups}. A group's "
            "most typical feature has the greatest mean r² with the others.",
            height=decimals(height),
            count=count,
        )
    )
    rows = []
    for group in range(min(count, MOST_FEATURES)):
        members = np.flatnonzero(groups == group)
        names = [variables.features[member] for member in members[:MOST_FEATURES]]
        if len(members) > len(names):
            names.append(tr("{count} more", count=len(members) - len(names)))
        rows.append([str(group + 1), variables.features[variables.representative(members)], ", ".join(names)])
    yield listing(tr("Groups of features"), [tr("Group"), tr("Most typical"), tr("Features")], rows)
    yield from cut_short(count)
    yield from draw("variables")
