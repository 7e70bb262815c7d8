"""Cards of other clusterings, each adopted with a click: the suggestions, and every method."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QPushButton, QScrollArea, QSpinBox, QWidget

from cluster_gui.core.progress import checkpoint, portion
from cluster_gui.core.text import show, tr
from cluster_gui.gui.controller import Controller
from cluster_gui.gui.pages.analysis import AnalysisPage
from cluster_gui.gui.pages.card import Card, Thumbnail, thumbnail
from cluster_gui.gui.widgets.controls import STRETCH, column, describe, label, row
from cluster_gui.methods.common_parameters import K
from cluster_gui.workspace.alternatives import (
    Alternative,
    gallery_alternative,
    gallery_settings,
    suggested_alternatives,
)
from cluster_gui.workspace.clustering import Clustering, colored
from cluster_gui.workspace.document import Document, View


class _CardPage(AnalysisPage):
    """Its cards depend on the data alone, so they stay as they are when one is adopted."""

    card_width = 200

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.cards: list[Card] = []
        self._subject: tuple[Document, View] | None = None
        self.hint = label(kind="muted", wrap=True)
        self.bar = row(self.hint)
        self.bar.setStretch(0, 1)
        self._grid, board = QGridLayout(), QWidget()
        self._grid.setSpacing(8)
        board.setLayout(column(self._grid, STRETCH))
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setObjectName("board")
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroller.setWidget(board)
        self.lay_out(column(self.bar, self._scroller))
        controller.document_changed.connect(self.outdate)

    def begin(self, document: Document, view: View) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        document, view = self.controller.document, View(self.controller.view.x, self.controller.view.y)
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
        controller = self.controller
        document = replace(controller.document, algorithm=alternative.document.algorithm)
        if alternative.clustering and not alternative.sampled_rows:
            clustering = alternative.clustering.renamed(document)
            if document.names:  # They may have been given since the card was made.
                clustering = colored(document, clustering.result, controller.latest)
            controller.adopt(clustering)
        else:
            controller.change(document)
            if not (controller.clustering or controller.runner.busy or document.is_slow):
                controller.run()

    def _check_current(self) -> None:
        clustering, asked = self.controller.clustering, self.controller.document.algorithm
        for card in self.cards:
            card.show_current(card.algorithm in (asked, clustering and clustering.result.settled))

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
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._adopts_for: Document | None = None

    def title(self) -> str:
        return tr("Suggestions")

    def working_text(self) -> str:
        return tr("Trying methods and settings…")

    def adopt_best(self) -> None:
        """As soon as it is known, unless the user changes something first."""
        self._adopts_for = self.controller.document
        if self.cards:
            self._adopt_if_asked()
        elif not self.worker.busy:
            self.restart()

    def begin(self, document: Document, view: View) -> None:
        earlier = self.controller.latest
        self.compute(
            lambda: [
                (alternative, thumbnail(alternative, view))
                for alternative in suggested_alternatives(document, earlier)
            ],
            self._show,
        )

    def _show(self, found: list[tuple[Alternative, Thumbnail | None]]) -> None:
        self.lay_cards(
            [Card(alternative.document.algorithm, rank) for rank, (alternative, _) in enumerate(found, 1)]
        )
        for card, each in zip(self.cards, found, strict=True):
            card.show_alternative(*each)
        hint = tr(
            "The most convincing first: clusters count as real where the density falls between them. "
            "Click one to use it."
        )
        self.hint.setText(_with_sample(hint, found[0][0]))
        self._check_current()
        self._adopt_if_asked()

    def _adopt_if_asked(self) -> None:
        asked, self._adopts_for = self._adopts_for, None
        if (
            asked is self.controller.document
            and (best := self.cards[0].alternative)
            and best.document.algorithm != asked.algorithm
        ):
            self.adopt(best)


class GalleryPage(_CardPage):
    card_width = 180

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.k = QSpinBox(minimum=1, maximum=1000)
        self.k.setKeyboardTracking(False)
        self.k.setSpecialValueText(tr("Auto"))
        self.k.setFixedWidth(84)
        describe(self.k, str(K.label), tr("For the methods that take a number of clusters."))
        self.k.valueChanged.connect(self._set_k)
        self._k_set_for: object = None
        self._earlier: Clustering | None = None  # Lends its colors to every card.
        self.resume = QPushButton(tr("Continue"))
        self.resume.hide()
        self.resume.clicked.connect(self._run_next)
        for widget in (self.resume, label(str(K.label), "muted"), self.k):
            self.bar.addWidget(widget)

    def title(self) -> str:
        return tr("All methods")

    def begin(self, document: Document, view: View) -> None:
        latest = self.controller.latest
        if self._k_set_for is not document.lineage:
            with QSignalBlocker(self.k):
                known = latest and latest.document.lineage is document.lineage
                self.k.setValue(latest.result.cluster_count if latest and known else 1)
        self._earlier = latest
        self.hint.setText(tr("Every method on its usual settings. Click one to use it."))
        self.lay_cards(
            [
                Card(algorithm)
                for algorithm in gallery_settings(document, self.k.value() if self.k.value() > 1 else None)
            ]
        )
        self.show_content()
        self._run_next()

    def stopped(self) -> None:
        self.resume.show()

    def _set_k(self) -> None:
        self._k_set_for = self.controller.document.lineage
        self.restart()

    def _run_next(self) -> None:
        self.resume.hide()
        waiting = [card for card in self.cards if card.alternative is None]
        if not (waiting and self._subject):
            return
        (document, view), earlier, done = self._subject, self._earlier, 1 - len(waiting) / len(self.cards)
        card = min(waiting, key=lambda card: replace(document, algorithm=card.algorithm).expected_seconds)
        document, share = replace(document, algorithm=card.algorithm), 1 / len(self.cards)

        def work() -> tuple[Alternative, Thumbnail | None]:
            checkpoint(done)
            with portion(done, done + share):
                alternative = gallery_alternative(document, earlier)
            return alternative, thumbnail(alternative, view)

        self.worker.start(work, lambda found: self._take(card, *found))

    def _take(self, card: Card, alternative: Alternative, picture: Thumbnail | None) -> None:
        card.show_alternative(alternative, picture)
        if alternative.clustering:
            self.hint.setText(
                _with_sample(tr("Every method on its usual settings. Click one to use it."), alternative)
            )
        self._run_next()


def _with_sample(hint: str, alternative: Alternative) -> str:
    if not alternative.sampled_rows:
        return hint
    return show((hint, tr("The cards show a sample of {rows} rows.", rows=alternative.sampled_rows)))
