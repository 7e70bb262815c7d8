"""Remembering an analysis for as long as its result lives, so that every view of it shares the work."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from cluster_gui.methods.result import Result

Answer = TypeVar("Answer")


def once_per_result(analyze: Callable[[Result], Answer]) -> Callable[[Result], Answer]:
    """The answer must not refer to the result, or neither would ever be freed."""
    answers: WeakKeyDictionary[Result, Answer] = WeakKeyDictionary()

    @wraps(analyze)
    def remembered(result: Result) -> Answer:
        return answers[result] if result in answers else answers.setdefault(result, analyze(result))

    return remembered
