"""Working out the embeddings that the plot's axes ask for."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import portion
from cluster_gui.data.embedding.atlas import Embedded, Recipe
from cluster_gui.workspace.document import Document, View
from cluster_gui.workspace.jobs import Alarm, Post, Worker

_LOOK_SECONDS = 0.05
_PATIENT_LOOKS = 3  # For so long the old picture stays, so that a quick new one causes no flicker.


class Embedder:
    """A worker for embeddings, which tells `moved` whenever there are new places to show."""

    def __init__(
        self,
        post: Post,
        moved: Callable[[], object],
        changed: Callable[[], object],
        say: Callable[[str], object],
    ) -> None:
        self.worker = Worker(post, changed)
        self._moved = moved
        self._say = say
        self._document = Document()
        self._recipes: list[Recipe] = []
        self._seen: list[Embedded | None] = []
        self._looks = 0
        self._last_finished = View()
        self._next_look = Alarm(post, self._look)

    @property
    def is_starting(self) -> bool:
        """Whether the work has just begun, and has nothing to show yet."""
        return self.worker.busy and not any(self._seen) and self._looks < _PATIENT_LOOKS

    def follow(self, document: Document, view: View) -> None:
        """Start what the view lacks. Work in hand goes on unless the points or the axes have changed."""
        recipes = document.recipes(view)
        if _is_finished(document, view):
            self._last_finished = view
            if self.worker.busy:
                self.worker.cancel()
        elif not (self.worker.busy and recipes == self._recipes and document.prepares_like(self._document)):
            self._seen = []
            self._looks = 0
            self.worker.start(partial(_embed, document, recipes), lambda _: self._moved(), self._fail)
            self._next_look.set(_LOOK_SECONDS)
        self._document = document
        self._recipes = recipes

    def cancel(self) -> None:
        self.worker.cancel()
        self._moved()

    def way_back(self, view: View) -> View:
        """The view with the last axes that need no more work."""
        back = self._last_finished if _is_finished(self._document, self._last_finished) else View()
        return replace(view, x=back.x, y=back.y, z=back.z)

    def _look(self) -> None:
        if not self.worker.busy:
            return
        seen, self._seen = self._seen, list(map(self._document.glimpse, self._recipes))
        self._looks += 1
        self._next_look.set(_LOOK_SECONDS)
        if seen != self._seen or self._looks == _PATIENT_LOOKS:
            self._moved()

    def _fail(self, error: Exception) -> None:
        self._moved()
        if not isinstance(error, UserError):
            raise error
        self._say(str(error))


def _is_finished(document: Document, view: View) -> bool:
    return all(each and each.settled for each in map(document.glimpse, document.recipes(view)))


def _embed(document: Document, recipes: list[Recipe]) -> None:
    for done, recipe in enumerate(recipes):
        with portion(done / len(recipes), (done + 1) / len(recipes)):
            document.embedding(recipe)
