"""Cards of other clusterings, each adopted with a click: the suggestions, and every method."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSpinBox

from cluster_gui.core.progress import checkpoint, portion
from cluster_gui.core.text import Text, show, tr
from cluster_gui.gui.pages.card import Card, Thumbnail, thumbnail
from cluster_gui.gui.pages.page import AnalysisPage
from cluster_gui.gui.widgets.controls import describe, hint_label, label, push_button, set_kind
from cluster_gui.gui.widgets.layouts import STRETCH, column, row, scrolling
from cluster_gui.methods.common_parameters import K
from cluster_gui.workspace.alternatives import (
    Alternative,
    gallery_alternative,
    gallery_settings,
    suggested_alternatives,
)
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.document import Document, View
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace

_GALLERY_HINT = Text("Every method on its usual settings. Click one to use it.")


class _CardPage(AnalysisPage):
    """A page of cards. They depend on the data alone, so they stay as they are when one is adopted."""

    card_width = 200
    follows = Topic.RESULT | Topic.DOCUMENT

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.cards: list[Card] = []
        self._subject: tuple[Document, View] | None = None
        self.hint = hint_label()
        self.bar = row(self.hint)
        self.bar.setStretch(0, 1)
        self._grid = QGridLayout()
        self._grid.setSpacing(8)
        self.lay_out(column(self.bar, scrolling("board", column(self._grid, STRETCH))))

    def begin(self, document: Document, view: View) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        document, view = self.workspace.document, View(self.workspace.view.x, self.workspace.view.y)
        if not (self._subject and self._subject[0].prepares_like(document) and self._subject[1] == view):
            self._subject = document, view
            self.lay_cards([])
            self.begin(document, view)
        self._check_current()

    def restart(self) -> None:
        self._subject = None
        self.outdate()

    def stopped(self) -> None:
        self.say(tr("Canceled."), self.restart)

    def lay_cards(self, cards: list[Card]) -> None:
        for card in self.cards:
            card.hide()
            card.deleteLater()
        self.cards = cards
        for card in cards:
            card.chosen.connect(self.adopt)
        self._arrange()

    def adopt(self, alternative: Alternative) -> None:
        self.workspace.adopt(*alternative.applied_to(self.workspace.document, self.workspace.latest))

    def _check_current(self) -> None:
        clustering, asked = self.workspace.clustering, self.workspace.document.algorithm
        for card in self.cards:
            set_kind(card, card.algorithm in (asked, clustering and clustering.result.settled), "current")

    def _arrange(self) -> None:
        across = max(1, (self.width() - 26) // (self.card_width + 8))
        while self._grid.count():
            self._grid.takeAt(0)
        for place in range(max(across, self._grid.columnCount())):
            self._grid.setColumnStretch(place, int(place < across))
        for place, card in enumerate(self.cards):
            self._grid.addWidget(card, *divmod(place, across))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous() and self.worker.busy:
            self._subject = None
        super().hideEvent(event)


class SuggestionsPage(_CardPage):
    title = Text("Suggestions")
    manual = "analysis.md#suggest"
    working_text = Text("Trying methods and settings…")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._adopts_for: Document | None = None

    def adopt_best(self) -> None:
        """As soon as it is known, unless the user changes something first."""
        self._adopts_for = self.workspace.document
        if self.cards:
            self._adopt_if_asked()
        elif not self.worker.busy:
            self.restart()

    def begin(self, document: Document, view: View) -> None:
        suggest = partial(suggested_alternatives, document, self.workspace.latest)
        self.compute(lambda: [(each, thumbnail(each, document, view)) for each in suggest()], self._show)

    def _show(self, found: list[tuple[Alternative, Thumbnail | None]]) -> None:
        self.lay_cards(
            [Card(alternative.document.algorithm, rank) for rank, (alternative, _) in enumerate(found, 1)]
        )
        for card, each in zip(self.cards, found, strict=True):
            card.show_alternative(*each)
        hint = tr(
            "The most convincing first: clusters count as real where the density falls between them "
            "and they share few neighbors. Click one to use it."
        )
        self.hint.setText(_with_sample(hint, found[0][0]))
        self._check_current()
        self._adopt_if_asked()

    def _adopt_if_asked(self) -> None:
        asked, self._adopts_for = self._adopts_for, None
        best = self.cards[0].alternative
        if asked is self.workspace.document and best and best.document.algorithm != asked.algorithm:
            self.adopt(best)


class GalleryPage(_CardPage):
    card_width = 180
    title = Text("All methods")
    manual = "analysis.md#comparing"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.k = QSpinBox(minimum=1, maximum=1000)
        self.k.setKeyboardTracking(False)
        self.k.setSpecialValueText(tr("Auto"))
        self.k.setFixedWidth(84)
        describe(self.k, str(K.label), tr("For the methods that take a number of clusters."))
        self.k.valueChanged.connect(self._set_k)
        self._earlier: Clustering | None = None  # Lends its colors to every card.
        self.resume = push_button(tr("Continue"), self._run_next)
        self.resume.hide()
        for widget in (self.resume, label(str(K.label), "muted"), self.k):
            self.bar.addWidget(widget)

    def begin(self, document: Document, view: View) -> None:
        latest = self.workspace.latest
        lineage, k = self.workspace.choices.get("gallery k", (None, 1))
        if lineage is not document.lineage:
            k = latest.result.cluster_count if latest and latest.document.lineage is document.lineage else 1
        with QSignalBlocker(self.k):
            self.k.setValue(k)
        self._earlier = latest
        self.hint.setText(str(_GALLERY_HINT))
        count = self.k.value() if self.k.value() > 1 else None
        self.lay_cards([Card(algorithm) for algorithm in gallery_settings(document, count)])
        self.show_content()
        self._run_next()

    def stopped(self) -> None:
        self.resume.show()

    def _set_k(self, k: int) -> None:
        self.workspace.choices["gallery k"] = self.workspace.document.lineage, k
        self.restart()

    def _run_next(self) -> None:
        self.resume.hide()
        waiting = [card for card in self.cards if card.alternative is None]
        if not (waiting and self._subject):
            return
        (document, view), earlier, done = self._subject, self._earlier, 1 - len(waiting) / len(self.cards)
        card = min(waiting, key=lambda card: replace(document, algorithm=card.algorithm).expected_seconds)
        shown, share = document, 1 / len(self.cards)
        document = replace(shown, algorithm=card.algorithm)

        def work() -> tuple[Alternative, Thumbnail | None]:
            checkpoint(done)
            with portion(done, done + share):
                alternative = gallery_alternative(document, earlier)
            return alternative, thumbnail(alternative, shown, view)

        self.worker.start(work, lambda found: self._take(card, *found))

    def _take(self, card: Card, alternative: Alternative, picture: Thumbnail | None) -> None:
        card.show_alternative(alternative, picture)
        if alternative.clustering:
            self.hint.setText(_with_sample(str(_GALLERY_HINT), alternative))
        self._run_next()


def _with_sample(hint: str, alternative: Alternative) -> str:
    if not alternative.sampled_rows:
        return hint
    return show((hint, tr("The cards show a sample of {rows} rows.", rows=alternative.sampled_rows)))
