"""What can change in a workspace, and how its views learn of it."""

from collections.abc import Callable
from enum import Flag, auto


class Topic(Flag):
    DOCUMENT = auto()
    RESULT = auto()  # `clustering` or `problem` is new, or a run is taking long enough to show it.
    VIEW = auto()
    PLACES = auto()  # The points of an embedding have moved.
    TURN = auto()  # A 3-D view is seen from another side, and nothing else of the view has changed.
    ADVICE = auto()  # The checks of the data.
    SELECTION = auto()
    TOOL = auto()
    PINS = auto()  # A run was pinned or unpinned.
    SCENE = auto()  # Another step of the replay is shown.
    REPLAY = auto()  # The player has started, stopped or moved.
    PRACTICE = auto()  # Practice has become possible, begun or ended, or its question or answer is new.
    JOBS = auto()  # A job that the user may be waiting for has started or ended.
    CANCEL = auto()  # The user wants all work stopped.
    SAVED = auto()  # What is saved, or where.
    REMARK = auto()


class Observable:
    def __init__(self) -> None:
        self._observers: dict[object, tuple[Topic, Callable[[], object]]] = {}

    def observe(self, topics: Topic, observer: Callable[[], object]) -> Callable[[], object]:
        """Call `observer` after each change in these topics, until the returned function is called."""
        key = object()
        self._observers[key] = topics, observer
        return lambda: self._observers.pop(key, None)

    def notify(self, topic: Topic) -> None:
        for key, (topics, observer) in list(self._observers.items()):
            if topic in topics and key in self._observers:
                observer()
