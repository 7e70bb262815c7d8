"""Remembering what was worked out from an object for as long as that lives."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

Subject = TypeVar("Subject")
Answer = TypeVar("Answer")


def once_per_object(work: Callable[[Subject], Answer]) -> Callable[[Subject], Answer]:
    """The answer must not refer to the object, or neither would ever be freed."""
    answers: WeakKeyDictionary[Subject, Answer] = WeakKeyDictionary()

    @wraps(work)
    def remembered(subject: Subject) -> Answer:
        return answers[subject] if subject in answers else answers.setdefault(subject, work(subject))

    return remembered
