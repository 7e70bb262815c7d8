"""The settings that made a result, and the notes on it."""

from typing import NamedTuple

from cluster_gui.analysis.scores import score_result
from cluster_gui.core.parameters import Integer, Number, Parameter, Purpose
from cluster_gui.core.sheet import Sheet, listing
from cluster_gui.core.text import Text, show
from cluster_gui.files.writing.workbook import SAFE_LENGTH
from cluster_gui.methods.result import Result
from cluster_gui.summary.preparing import preparation_rows
from cluster_gui.summary.sheets import NAME_VALUE_NOTE

_LONGEST_PHRASE = 400  # Characters: some twenty points in a plane.


class Setting(NamedTuple):
    parameter: Parameter
    value: object
    estimated: bool = False

    def phrase(self) -> Text:
        name, value = self.parameter.label, self.parameter.describe(self.value)
        if len(value) > _LONGEST_PHRASE:
            value = value[:_LONGEST_PHRASE].rsplit(" (", 1)[0] + " …"
        if self.estimated:
            return Text("{name} = {value} (estimated from the data)", name=name, value=value)
        return Text("{name} = {value}", name=name, value=value)

    def row(self) -> tuple[Text, object, Text | None]:
        words = self.parameter.describe(self.value)[:SAFE_LENGTH]
        value = self.value if isinstance(self.parameter, Integer | Number) else words
        return self.parameter.label, value, Text("Estimated from the data") if self.estimated else None


def settings_of(result: Result) -> list[Setting]:
    """The algorithm's settings that had an effect on the result."""
    return [
        Setting(parameter, value, name in result.model.estimates)
        for name, parameter in result.algorithm.parameters().items()
        if (value := result.parameters[name]) is not None and result.settled.applies(name)
    ]


def stated_settings(result: Result) -> list[Setting]:
    """Those that a student must be told: not the advanced ones that are as usual, nor a matrix's distance."""
    usual = type(result.algorithm)().values()
    hidden = [
        each
        for name, each in result.algorithm.parameters().items()
        if (each.advanced and result.parameters[name] == usual[name])
        or (each.purpose is Purpose.DISTANCE and result.data.is_matrix)
    ]
    return [_as_captioned(each) for each in settings_of(result) if each.parameter not in hidden]


def _as_captioned(setting: Setting) -> Setting:
    """An estimate keeps only the digits that the working shows of it."""
    if setting.estimated and isinstance(setting.value, float):
        return setting._replace(value=float(f"{setting.value:.4g}"))
    return setting


def notes_on(result: Result) -> list[Text]:
    """Every remark on the file, its rows and the run, and then which indices come from a sample."""
    return [*result.messages, *(score.sample_note for score in score_result(result) if score.sample_note)]


def settings_sheet(result: Result) -> Sheet:
    data, about = result.data, result.algorithm.about
    rows = [
        (Text("Data"), data.table.title, None),
        (Text("Rows used"), len(data), None),
        (Text("Features"), show(list(data.features))[:SAFE_LENGTH], None),
        *preparation_rows(data),
        (Text("Algorithm"), about.name, about.source),
        *(setting.row() for setting in settings_of(result)),
        *((Text("Note"), None, note) for note in notes_on(result)),
    ]
    return listing(Text("Settings"), NAME_VALUE_NOTE, rows)
