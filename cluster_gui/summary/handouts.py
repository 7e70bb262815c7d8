"""What is handed out and handed in: problems, their working and their answers, on as few pages as will do."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Purpose
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.sheet import Field, Sheet, text_field
from cluster_gui.core.text import Text, language, show, tr
from cluster_gui.data.dataset import TABLE_ROWS
from cluster_gui.files.writing.report import Block, Heading, Paragraph, Picture, Report
from cluster_gui.methods.result import Result
from cluster_gui.methods.steps import Scene
from cluster_gui.summary.preparing import preparation_sentences
from cluster_gui.summary.sections import cut_short
from cluster_gui.summary.settings import stated_settings
from cluster_gui.summary.sheets import step_sheet
from cluster_gui.summary.solution import (
    has_worked_solution,
    listed_steps,
    new_tables,
    points_sheet,
    steps_with_tables,
)

_MOST_ACROSS = 12  # Points that fit side by side on a page.
_MOST_ROUNDS = 12  # Nobody writes out more.
_FIRST_ROUNDS = 2  # These show the method.
_BLANK = "_" * 22


class Worked(NamedTuple):
    """A problem with its steps, of which the last is the answer."""

    result: Result
    scenes: Sequence[Scene]
    pictures: Sequence[Picture] = ()


def require_workable(result: Result) -> None:
    if not has_worked_solution(result):
        raise UserError(
            tr(
                "A solution is written out for {most} rows at most, not {rows}.",
                most=TABLE_ROWS,
                rows=len(result.data),
            )
        )


def solution_report(worked: Worked, title: str = "") -> Report:
    blocks = [
        _name_fields(),
        Heading(tr("Problem")),
        *statement(worked.result),
        Heading(tr("Working")),
        *_working(worked.result, worked.scenes[:-1]),
        Heading(tr("Answer")),
        Paragraph(str(worked.scenes[-1].caption)),
        *worked.pictures,
    ]
    return _handout(title or tr("Solution: {name}", name=worked.result.algorithm.about.name), "", blocks)


def exercise_report(problems: Sequence[Worked], series: int, title: str = "") -> Report:
    """A page for each problem, so that each student can be given another."""
    blocks: list[Block] = []
    for number, problem in enumerate(problems, 1):
        blocks += [_problem_heading(number), _name_fields(), *statement(problem.result)]
        blocks += [Paragraph(tr("Show the figures of every step, and give the clusters.")), *problem.pictures]
    usual = tr("Exercises: {name}", name=problems[0].result.algorithm.about.name)
    return _handout(title or usual, tr("Series {number}", number=series), blocks)


def key_report(problems: Sequence[Worked], series: int, title: str = "") -> Report:
    """All the answers, for marking; then each problem's working."""
    blocks: list[Block] = [Heading(tr("Answers"))]
    for number, problem in enumerate(problems, 1):
        blocks.append(Paragraph(str(problem.scenes[-1].caption), lead=tr("Problem {number}:", number=number)))
    for number, problem in enumerate(problems, 1):
        checkpoint(number / len(problems))
        blocks += [
            replace(_problem_heading(number), new_page=False),
            *statement(problem.result),
            *_working(problem.result, problem.scenes),
        ]
    name = title or problems[0].result.algorithm.about.name
    return _handout(tr("Answer key: {name}", name=name), tr("Series {number}", number=series), blocks)


def statement(result: Result) -> Iterator[Block]:
    """The task, with the settings that a student must be told, and the points if they are few."""
    data = result.data
    sentences = [
        Text(
            "Cluster these {count} {count:point|points} by this method: {name}.",
            count=len(data),
            name=result.algorithm.about.name,
        )
    ]
    if settings := [each.phrase() for each in stated_settings(result)]:
        sentences.append(Text("Settings: {settings}.", settings=settings))
    if result.algorithm.name_for(Purpose.FIRST_CENTER) and not result.algorithm.value_for(
        Purpose.FIRST_CENTER
    ):
        sentences.append(Text("The first center is {point}.", point=result.reading.data.name(0)))
    if not (data.is_matrix or data.encoding.keeps_units):
        sentences += preparation_sentences(data)
    if result.reading.order is not None and has_worked_solution(result):
        sentences.append(Text("The rows are read in the order {names}.", names=result.reading.data.names()))
    yield Paragraph(show(tuple(sentences)))
    if not has_worked_solution(result):
        return
    points = points_sheet(data)
    if data.is_matrix or not len(points.fields) <= len(data) <= _MOST_ACROSS:
        yield points
    else:
        yield _turned(points)
    yield from cut_short(len(data.features))


def _working(result: Result, scenes: Sequence[Scene]) -> Iterator[Block]:
    steps = _written_steps(scenes)
    tables = new_tables(result.data, scenes, steps)
    tabled = steps_with_tables(tables) if steps else set()
    last_title = ""
    for place, step in enumerate(steps):
        checkpoint()
        if place and step > steps[place - 1] + 1:
            yield Paragraph(
                tr("Steps {first} to {last} are not listed.", first=steps[place - 1] + 2, last=step),
                note=True,
            )
        scene, table = scenes[step], tables[step]
        yield Paragraph(str(scene.caption), lead=tr("{number}. {title}.", number=step + 1, title=scene.title))
        if table and step in tabled:
            rows, columns = table.values.shape
            sheet = step_sheet(table)
            if str(table.title) == last_title:  # A run of like tables is titled once.
                sheet = replace(sheet, title="")
            last_title = str(table.title)
            yield _turned(sheet) if columns < rows <= _MOST_ACROSS else sheet
        elif table:
            yield Paragraph(tr("This step's table is left out for length. The replay shows it."), note=True)


def _written_steps(scenes: Sequence[Scene]) -> list[int]:
    """Of many rounds, each known by its criterion, only the first ones and the last."""
    rounds = [step for step, scene in enumerate(scenes) if scene.criterion]
    if len(rounds) <= _MOST_ROUNDS:
        return listed_steps(len(scenes))
    resumed, last = (_round_start(scenes, rounds[place]) for place in (_FIRST_ROUNDS, -1))
    return [*range(resumed), *range(last, len(scenes))]


def _round_start(scenes: Sequence[Scene], step: int) -> int:
    """A round's phase may begin a step before its criterion is known."""
    before, own = scenes[step - 1], scenes[step]
    is_begun = own.phase and not before.criterion and str(before.phase) == str(own.phase)
    return step - 1 if is_begun else step


def _turned(sheet: Sheet) -> Sheet:
    """A small sheet with its lines as columns, which takes less of a page."""
    names, *fields = sheet.fields

    def column(line: int) -> Field:
        lit = {place for place, field in enumerate(fields) if line in field.lit}
        numbers = np.array([np.nan if each.numbers is None else each.numbers[line] for each in fields])
        return Field(names.cell(line), lambda place: fields[place].cell(line), numbers, lit=lit)

    return Sheet(len(fields), [text_field("", sheet.header()[1:]), *map(column, sheet.lines)], sheet.title)


def _problem_heading(number: int) -> Heading:
    return Heading(tr("Problem {number}", number=number), new_page=number > 1)


def _name_fields() -> Paragraph:
    return Paragraph(tr("Name: {blank}  Student number: {blank}", blank=_BLANK))


def _handout(title: str, subtitle: str, blocks: Sequence[Block]) -> Report:
    return Report(title, subtitle, language().replace("_", "-"), blocks, has_contents=False)
