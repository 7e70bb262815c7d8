"""Remembering an analysis for as long as its result lives, so that every view of it shares the work."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from cluster_gui.core.memo import once_per_object
from cluster_gui.data.encoding import Encoding
from cluster_gui.methods.result import Result

Answer = TypeVar("Answer")

_KEPT_FOR_A_DATASET = 4  # Enough to go back and forth between a few methods.


def once_per_result(analyze: Callable[[Result], Answer]) -> Callable[[Result], Answer]:
    """The answer must not refer to the result, or neither would ever be freed."""
    return once_per_object(analyze)


def once_per_key(
    key: Callable[[Result], Hashable],
) -> Callable[[Callable[[Result], Answer]], Callable[[Result], Answer]]:
    """For an analysis that results on the same points share if their keys are equal, as for every k.

    It lives as long as their encoding, so it must not refer to a dataset.
    """

    def decorate(analyze: Callable[[Result], Answer]) -> Callable[[Result], Answer]:
        answers: WeakKeyDictionary[Encoding, dict[Hashable, Answer]] = WeakKeyDictionary()

        @wraps(analyze)
        def remembered(result: Result) -> Answer:
            data = result.data
            wanted = hash(data.rows.tobytes()), key(result)
            if wanted in (known := answers.get(data.encoding, {})):
                return known[wanted]
            answer = analyze(result)
            answers[data.encoding] = dict([*known.items(), (wanted, answer)][-_KEPT_FOR_A_DATASET:])
            return answer

        return remembered

    return decorate
