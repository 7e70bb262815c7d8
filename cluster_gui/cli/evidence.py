"""What `run --evidence` prints."""

from dataclasses import replace

from cluster_gui.analysis.choice_of_k import choice_of_k
from cluster_gui.analysis.sensitivity import check_sensitivity
from cluster_gui.cli.terminal import print_lines, print_sheet, progress_bar
from cluster_gui.core.errors import UserError
from cluster_gui.core.sheet import Field
from cluster_gui.core.text import tr
from cluster_gui.methods.result import Result
from cluster_gui.summary.justification import (
    k_notes,
    k_sheet,
    k_verdict,
    preferences,
    sensitivity_sheet,
    sensitivity_verdict,
)


def print_evidence(result: Result) -> None:
    for title, part in (
        (tr("Number of clusters"), _print_choice_of_k),
        (tr("Sensitivity"), _print_sensitivity),
    ):
        print_lines("", title)
        try:
            part(result)
        except UserError as error:
            print_lines(error)


def _print_choice_of_k(result: Result) -> None:
    with progress_bar(tr("Number of clusters")):
        choice = choice_of_k(result)
    sheet = k_sheet(choice)
    print_sheet(replace(sheet, fields=list(map(_starred, sheet.fields))))
    print_lines(k_verdict(choice), *preferences(choice), *k_notes(choice, result))


def _print_sensitivity(result: Result) -> None:
    with progress_bar(tr("Sensitivity")):
        sensitivity = check_sensitivity(result)
    print_sheet(sensitivity_sheet(sensitivity))
    print_lines(sensitivity_verdict(sensitivity), *sensitivity.notes)


def _starred(field: Field) -> Field:
    """A terminal has no highlight."""
    return replace(field, cell=lambda line: field.cell(line) + ("*" if line in field.lit else ""))
