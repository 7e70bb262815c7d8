"""Advice on data that is likely to cluster badly, each piece with its remedy."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from cluster_gui.analysis.amounts import Amounts, far_rows
from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Column, Layout, Measure, Role, Table
from cluster_gui.core.text import Text, format_number
from cluster_gui.data.conditions import Condition
from cluster_gui.data.dataset import Distance
from cluster_gui.data.lexicons import gaps_of
from cluster_gui.data.preparation import choose_rows
from cluster_gui.data.settings import Preparation
from cluster_gui.methods.captions import cut_off, join

Remedy = Callable[[Table, Preparation], tuple[Table, Preparation]]

_FEWEST_ROWS = 20  # The shape of fewer values is chance, and exercises are as they are meant to be.
_NAMED = 4  # In one sentence.
_MISSING_CODES = (99, 999, 9999, 99_999)
_ABOVE_THE_REST = 3  # A missing code is this many times any other value.
_MOST_CODES = 4  # More consecutive values may well be a rating, unless the name says otherwise.
_MOST_NAMED_CODES = 50
_CODE_NAME = re.compile(
    r"(?i)(\b|_)(code|type|region|channel|group|category|zone|district|status|origin|occupation)s?$|"
    r"(类型|类别|地区|区域|渠道|职业|民族|编码|代码)$"
)
_RICH = 12  # A measurement has more different values than this.
_SKEWED = 1.8
_SKEWED_WITHOUT_EXTREMES = 1.2  # Otherwise a few outliers are the cause, and have a check of their own.
_MANY_SKEWED = 20  # So many are readings of one kind, such as counts of genes.
_OPEN_TAIL = 1.1  # The maximum over the 99th percentile. Bounded values, such as pixels, stay below it.
_STEADY_SUM = 0.15  # The spread of the rows' sums, beside what unrelated columns would give.
_NEARLY_EQUAL = 0.05
_OUTWEIGHS = 0.7  # One column's share of the variance.
_OUTWEIGHS_ONE = 0.95  # The same, of two columns.
_TENFOLD = 10
_TWINS = 0.995  # Their correlation.
_TWINS_IN_ONE_UNIT = 0.999_999  # Neighboring points of a curve are rightly much alike.
_COMPARED_AT_ONCE = 400


@dataclass(frozen=True, eq=False)
class Check:
    key: str  # The same for as long as its cause lasts, so that it can be dismissed.
    sentence: Text
    label: Text  # Of the remedy.
    remedy: Remedy

    @property
    def is_pressing(self) -> bool:
        """Whether there is little to see until it is dealt with."""
        return self.key == "blanks"


def check_data(table: Table, preparation: Preparation, distance: Distance | None = None) -> list[Check]:
    """For workers. The checks come in the order in which their remedies are best taken."""
    if table.picture:
        return []
    try:
        rows = np.flatnonzero(choose_rows(table, preparation)[0])
    except UserError:
        return []  # The run reports the cause.
    if len(rows) < 2 or not table.having(Role.FEATURE) or table.layout is not Layout.POINTS:
        return []
    amounts = Amounts(table, preparation, rows)
    found = list(_blanks(amounts))
    with np.errstate(all="ignore"):
        if len(rows) >= _FEWEST_ROWS:
            found += _constants(amounts)
        if len(rows) >= _FEWEST_ROWS and amounts.columns:
            coded, skewed = _missing_codes(amounts), _skewed(amounts)
            parts = list(_composition(amounts))
            found += [*_missing_code_checks(amounts, coded), *_codes(amounts), *_twins(amounts), *parts]
            if preparation.per_row == "none" and not parts and not amounts.are_bounded:
                found += _skew_checks(amounts, [place for place in skewed if place not in coded])
                found += _outliers(amounts, {*coded, *skewed})
        if preparation.scale == "none" and not (distance and distance.ignores_scale):
            found += _dominance(amounts)
    return found


def _blanks(amounts: Amounts) -> Iterator[Check]:
    if amounts.preparation.missing != "drop":
        return
    gaps = amounts.gaps
    if (lost := gaps.any(axis=1).mean()) <= 0.5:
        return
    sentence = Text("{share}% of the rows have a blank, and are left out.", share=round(100 * lost))
    emptiest = gaps.mean(axis=0) > 0.25
    if _is_composition(np.nan_to_num(amounts.values)):
        yield Check("blanks", sentence, Text("Count blanks as zero"), partial(_setting, missing="zero"))
    elif 2 * emptiest.sum() <= len(emptiest) and gaps[:, ~emptiest].any(axis=1).mean() <= 0.25:
        names = [column.name for column, is_empty in zip(amounts.features, emptiest, strict=True) if is_empty]
        sentence = join([sentence, Text("Most blanks are in {names}.", names=_listed(names))])
        yield Check("blanks", sentence, _dropping_label(names), partial(_dropping, names))
    else:
        yield Check("blanks", sentence, Text("Fill with the median"), partial(_setting, missing="median"))


def _constants(amounts: Amounts) -> Iterator[Check]:
    def is_constant(column: Column, rows: Ints) -> bool:
        checkpoint()
        part = column.take(rows)
        gaps = gaps_of(part)
        known = (part.as_texts() if part.is_categorical and part.texts is not None else part).values[~gaps]
        if amounts.preparation.missing == "zero" and gaps.any():
            known = np.append(known, 0)
        return bool((known == known[:1]).all())

    suspects = [amounts.columns[place] for place in np.flatnonzero(amounts.distinct <= 1).tolist()]
    suspects += [
        each for each in amounts.features if each.is_categorical and is_constant(each, amounts.sample[:200])
    ]
    names = [column.name for column in suspects if is_constant(column, amounts.rows)]
    if 0 < len(names) < len(amounts.features):
        sentence = Text(
            "{names} {count:is|are} the same in every row.", names=_listed(names), count=len(names)
        )
        yield Check("constant", sentence, _dropping_label(names), partial(_dropping, names))


def _missing_codes(amounts: Amounts) -> dict[int, float]:
    """By column, a greatest value of all nines that stands far above the others."""
    found = {}
    for place, column in enumerate(amounts.columns):
        checkpoint()
        if np.fmax.reduce(column.values) < _MISSING_CODES[0]:
            continue
        values = column.values[amounts.rows]
        if (top := np.fmax.reduce(values)) in _MISSING_CODES:
            rest = values[values < top]
            if 2 * len(rest) > len(values) and _ABOVE_THE_REST * np.abs(rest).max() < top:
                found[place] = float(top)
    return found


def _missing_code_checks(amounts: Amounts, codes: dict[int, float]) -> Iterator[Check]:
    if not codes:
        return
    names = amounts.named(list(codes))
    conditions = [
        Condition(name, "!=", f"{code:.0f}") for name, code in zip(names, codes.values(), strict=True)
    ]
    sentence = Text(
        "{names} {count:holds|hold} {codes}, far above {count:its|their} other values. "
        "Is that a code for “missing”?",
        names=_listed(names),
        count=len(names),
        codes=sorted({each.value for each in conditions}),
    )

    def remedy(table: Table, preparation: Preparation) -> tuple[Table, Preparation]:
        return table, replace(preparation, where=(*preparation.where, *conditions))

    yield Check("missing-code", sentence, Text("Leave those rows out"), remedy)


def _codes(amounts: Amounts) -> Iterator[Check]:
    """Few whole values beside real measurements. Among their like, they are answers on a scale."""
    if amounts.distinct.max() <= _RICH or amounts.share_a_unit:
        return
    low, high, distinct = amounts.quantile(0), amounts.quantile(1), amounts.distinct
    numbered = (low == 1) & (high == distinct) & (distinct <= _MOST_CODES)
    named = np.array([bool(_CODE_NAME.search(column.name)) for column in amounts.columns])
    repeated = distinct <= np.minimum(_MOST_NAMED_CODES, amounts.counts / 5)
    places = np.flatnonzero(
        amounts.whole & (distinct > 1) & ((distinct == 2) | numbered | (named & repeated))
    )
    names = amounts.named(places)
    if len(places) > 2:
        sentence = Text("{names} have only a few whole values each. Are they codes?", names=_listed(names))
        yield Check("codes", sentence, Text("Treat as categories"), partial(_as_categories, names))
        return
    for place, name in zip(places, names, strict=True):
        values = np.unique(amounts.values[~np.isnan(amounts.values[:, place]), place])
        sentence = Text(
            "{name} has only the values {values}. Is it a code?", name=name, values=_listed(values.tolist())
        )
        yield Check(f"code:{name}", sentence, Text("Treat as a category"), partial(_as_categories, [name]))


def _twins(amounts: Amounts) -> Iterator[Check]:
    """Twins lie alike along any direction, so only columns that are near on one are compared."""
    varied = np.flatnonzero(amounts.distinct > _RICH)
    if len(amounts.features) < 3 or len(varied) < 2:
        return
    units = amounts.centered(amounts.values)[:, varied]
    units /= np.abs(units).max(axis=0)
    units /= np.linalg.norm(units, axis=0)
    order = np.argsort(np.abs(np.random.default_rng(0).normal(size=len(units)) @ units))
    least, originals = _TWINS_IN_ONE_UNIT if amounts.share_a_unit else _TWINS, dict[int, int]()
    for start in range(0, len(order), _COMPARED_AT_ONCE // 2):
        checkpoint()
        near = np.sort(order[start : start + _COMPARED_AT_ONCE])
        alike = np.tril(np.abs(units[:, near].T @ units[:, near]) >= least, -1)
        for later in np.flatnonzero(alike.any(axis=1)):
            pair = near[[later, alike[later].argmax()]]
            # Far clusters and outliers correlate any columns, but not their ranks.
            ranks = units[:, pair].argsort(axis=0, kind="stable").argsort(axis=0)
            if abs(as_floats(np.corrcoef(ranks.T))[0, 1]) >= _TWINS**2:
                originals.setdefault(*varied[pair].tolist())
    if originals:
        copies = sorted(originals)
        names, others = amounts.named(copies), amounts.named([originals[copy] for copy in copies])
        sentence = Text(
            "{names} nearly {count:repeats|repeat} {others}, so the same thing counts twice.",
            names=_listed(names),
            count=len(names),
            others=_listed(list(dict.fromkeys(others))),
        )
        yield Check("duplicates", sentence, Text("Keep one of each"), partial(_dropping, names))


def _is_composition(values: Floats) -> bool:
    if values.shape[1] < 3 or len(values) < 3 or values.min() < 0 or np.isin(values, (0, 1)).all():
        return False
    lower, median, upper = np.quantile(values.sum(axis=1), [0.25, 0.5, 0.75])
    return bool(upper - lower < min(_NEARLY_EQUAL * median, _STEADY_SUM * np.sqrt(values.var(axis=0).sum())))


def _composition(amounts: Amounts) -> Iterator[Check]:
    complete = amounts.values[~np.isnan(amounts.values).any(axis=1)]
    if (
        amounts.preparation.per_row == "none"
        and set(amounts.transforms) == {"none"}
        and _is_composition(complete)
    ):
        sentence = Text(
            "Each row sums to about {total}: these are parts of a whole, which compare best as ratios.",
            total=float(f"{np.median(complete.sum(axis=1)):.2g}"),
        )
        yield Check("composition", sentence, Text("Take log-ratios"), partial(_setting, per_row="clr"))


def _skewed(amounts: Amounts) -> list[int]:
    """The columns with a long upper tail, which a logarithm would draw in."""
    values, low, nearly_top = amounts.values, amounts.quantile(0), amounts.quantile(0.99)
    skewness = amounts.skewness(values)
    if not (suspect := (skewness > _SKEWED) & (low >= 0) & (amounts.distinct > _RICH)).any():
        return []
    suspect &= (amounts.quantile(1) >= _OPEN_TAIL * nearly_top) | (amounts.counts <= 100)
    capped = np.minimum(values, np.minimum(nearly_top, amounts.ranked(amounts.counts - 3)))
    suspect &= amounts.skewness(capped) > _SKEWED_WITHOUT_EXTREMES
    suspect &= np.abs(amounts.skewness(np.log(np.where(low > 0, values, values + 1)))) < 0.7 * skewness
    plain = [place for place in np.flatnonzero(suspect).tolist() if amounts.transforms[place] == "none"]
    return [place for place in plain if not (amounts.columns[place].values[amounts.rows] < 0).any()]


def _skew_checks(amounts: Amounts, places: list[int]) -> Iterator[Check]:
    if not (names := amounts.named(places)):
        return
    sentence = Text(
        "{names} {count:is|are} heavily skewed: a few rows will make clusters of their own.",
        names=_listed(names),
        count=len(names),
    )
    logged = names
    are_alike = amounts.share_a_unit or len(names) > max(_MANY_SKEWED, len(amounts.columns) / 2)
    if are_alike and not any((column.values[amounts.rows] < 0).any() for column in amounts.columns):
        logged = [column.name for column in amounts.columns]  # So that they stay comparable.

    def remedy(table: Table, preparation: Preparation) -> tuple[Table, Preparation]:
        return table, preparation.with_transform(table, _found(table, logged), "log")

    yield Check("skew", sentence, Text("Take logarithms"), remedy)


def _outliers(amounts: Amounts, explained: set[int]) -> Iterator[Check]:
    if not (far := far_rows(amounts, explained)):
        return
    ids = amounts.table.ids_of(np.array(list(far)))
    farthest = {column: row for row, column in reversed(far.items())}
    cells = [
        f"{each.name} {format_number(each.values[farthest[each]])}" for each in dict.fromkeys(far.values())
    ]
    if len(far) <= _NAMED:
        cells = [f"{column.name} {format_number(column.values[row])}" for row, column in far.items()]
    sentence = Text(
        "{count} {count:row lies|rows lie} far from all others ({values}).",
        count=len(far),
        values=cut_off(cells[:_NAMED], len(far)),
    )
    label = Text("Leave {count:it|them} out", context="rows", count=len(far))
    yield Check("outliers", sentence, label, lambda table, preparation: (table, preparation.leaving_out(ids)))


def _dominance(amounts: Amounts) -> Iterator[Check]:
    data = amounts.prepared
    if data is None or len(data.features) < 2 or len(data) < _FEWEST_ROWS // 2 or amounts.share_a_unit:
        return
    shifted = data.points - data.points[0]
    variances = np.add.reduceat((shifted / np.abs(shifted).max()).var(axis=0), data.encoding.coding.starts)
    varying, share = variances[variances > 0], variances.max() / variances.sum()
    column = amounts.features[int(variances.argmax())]
    if len(varying) < 2 or column.measure is Measure.CATEGORY:
        return
    if share > (
        _OUTWEIGHS if len(varying) > 2 else _OUTWEIGHS_ONE
    ) or varying.max() > _TENFOLD**2 * np.median(varying):
        sentence = Text(
            "{name} holds {share}% of the variance, and outweighs the other columns by its units alone.",
            name=column.name,
            share=min(round(100 * share), 99),
        )
        yield Check("dominance", sentence, Text("Take z-scores"), partial(_setting, scale="zscore"))


def _listed(items: Sequence[object]) -> object:
    """A, B and C; or the first few and how many more."""
    if len(items) > _NAMED:
        return Text(
            "{items} and {count} more", items=list(items[: _NAMED - 1]), count=len(items) - _NAMED + 1
        )
    return Text("{items} and {last}", items=list(items[:-1]), last=items[-1]) if len(items) > 1 else items[0]


def _dropping_label(names: list[str]) -> Text:
    return Text("Leave {count:it|them} out", context="columns", count=len(names))


def _found(table: Table, names: list[str]) -> list[Column]:
    return [table.by_name[name] for name in names if name in table.by_name]


def _setting(table: Table, preparation: Preparation, **values: Any) -> tuple[Table, Preparation]:
    return table, replace(preparation, **values)


def _dropping(names: list[str], table: Table, preparation: Preparation) -> tuple[Table, Preparation]:
    return table.with_role(_found(table, names), Role.IGNORED), preparation


def _as_categories(names: list[str], table: Table, preparation: Preparation) -> tuple[Table, Preparation]:
    return table.with_measure(_found(table, names), Measure.CATEGORY), preparation
