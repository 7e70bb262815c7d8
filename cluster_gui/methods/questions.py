"""The kinds of question that a step may ask before it is shown. Each judges an answer without a kernel."""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, NamedTuple

import numpy as np

from cluster_gui.core.arrays import Floats
from cluster_gui.core.errors import UserError
from cluster_gui.core.text import Text, tr
from cluster_gui.methods.captions import join
from cluster_gui.methods.steps import Question

_TYPED_NUMBER = re.compile(r"[-+]?(?:\d{1,20}/[1-9]\d{0,20}|(?=\.?\d)\d{0,20}(?:\.(\d{0,20}))?)")
_QUOTED_SLIPS = 4
_COARSEST_ROUNDING = 0.02  # Of the data's range: 3.3 passes for 10/3 among small integers, and 3 does not.


class Option(NamedTuple):
    name: Text | str
    positions: Floats  # A click near any of these encoded points chooses it. There may be none.


class Verdict(NamedTuple):
    is_right: bool | None  # None if the answer was asked for.
    reason: Text  # With the real figures.


@dataclass(frozen=True, eq=False, kw_only=True)
class Pick(Question):
    """A question that is answered by choosing among options."""

    count: ClassVar[int | None]  # How many make an answer; None for any number.

    options: Sequence[Option]
    answer: Collection[int]  # The algorithm's own.

    def judge(self, chosen: Collection[int]) -> Verdict:
        raise NotImplementedError

    def solution(self) -> Text:
        return self.judge(self.answer).reason


@dataclass(frozen=True, eq=False, kw_only=True)
class PickBest(Pick):
    """One option is best. If others are as good, they are right too."""

    count: ClassVar[int | None] = 1

    is_best: Callable[..., bool]  # These two take the chosen options, in order.
    fact: Callable[..., Text]

    def judge(self, chosen: Collection[int]) -> Verdict:
        own, theirs = sorted(self.answer), sorted(chosen)
        if theirs == own:
            return Verdict(True, self.fact(*own))
        is_right, names = self.is_best(*theirs), [self.options[each].name for each in own]
        if is_right:
            link = Text("That is a tie, and the replay goes on with {answer}.", answer=names)
        else:
            link = Text("The answer is {answer}.", answer=names)
        return Verdict(is_right, join([self.fact(*theirs), link, self.fact(*own)]))


@dataclass(frozen=True, eq=False, kw_only=True)
class PickPair(PickBest):
    """One pair of options is best."""

    count: ClassVar[int | None] = 2


@dataclass(frozen=True, eq=False, kw_only=True)
class PickAll(Pick):
    """Every option that meets a condition is to be chosen."""

    count: ClassVar[int | None] = None

    fact: Callable[[int], Text]

    def judge(self, chosen: Collection[int]) -> Verdict:
        slips = sorted(set(chosen) ^ set(self.answer))
        names = [self.options[each].name for each in sorted(self.answer)] or [Text("none")]
        facts = map(self.fact, (slips or sorted(self.answer))[:_QUOTED_SLIPS])
        return Verdict(not slips, join([Text("The answer is {answer}.", answer=names), *facts]))


@dataclass(frozen=True, eq=False, kw_only=True)
class TypePoint(Question):
    """A point is to be typed, in fractions or in rounded decimals."""

    answer: Floats
    ranges: Floats  # Of the data, along each axis.
    working: Text

    def solution(self) -> Text:
        return self.working

    def judge(self, typed: str) -> Verdict:
        """What is no point at all is a UserError, and so does not count as an attempt."""
        plain = re.sub(r"\s*/\s*", "/", unicodedata.normalize("NFKC", typed).replace("−", "-"))
        numbers = [_TYPED_NUMBER.fullmatch(word) for word in re.findall(r"[^\s,;、()\[\]]+", plain)]
        found = list(filter(None, numbers))
        if not len(found) == len(numbers) == len(self.answer):
            raise UserError(
                tr("Type {count} {count:number|numbers}, such as 2.5 or 10/3.", count=len(self.answer))
            )
        errors = np.abs([float(Fraction(each[0])) for each in found] - self.answer)
        roundings = [0.0 if "/" in each[0] else 0.5 * 10.0 ** -len(each[1] or "") for each in found]
        allowed = np.minimum(roundings, _COARSEST_ROUNDING * self.ranges)
        slack = 1e-9 * self.ranges + 16 * np.spacing(np.abs(self.answer))
        return Verdict(bool((errors <= allowed + slack).all()), self.working)
