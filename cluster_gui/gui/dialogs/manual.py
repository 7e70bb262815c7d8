"""The manual, in a window that stays open beside the work."""

from dataclasses import asdict
from string import Template

from PySide6.QtCore import QPoint, QSignalBlocker, QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QKeySequence, QShortcut
from PySide6.QtWidgets import QTextBrowser, QTreeWidget, QTreeWidgetItem, QWidget

from cluster_gui.charts.looks import font
from cluster_gui.core.resources import MANUAL, RESOURCES
from cluster_gui.core.text import tr
from cluster_gui.gui.dialogs.dialog import Dialog
from cluster_gui.gui.theme import theme
from cluster_gui.gui.widgets.controls import named, plain_tip, search_box, set_kind, tool_button
from cluster_gui.gui.widgets.layouts import column, holding, row
from cluster_gui.workspace.manual import (
    CONTENTS,
    ManualHeading,
    ManualPage,
    read_page,
    split_address,
    title_of,
)

_FIRST_SIZE = QSize(1020, 700)
_CONTENTS_WIDTH = 240
_PICTURE_WIDTH = 680
_MARGIN = 16
_PLACE = Qt.ItemDataRole.UserRole  # Of an entry in the contents: its page, and its heading's index.


class _Reader(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setMinimumWidth(_PICTURE_WIDTH + 3 * _MARGIN)
        self.document().setDocumentMargin(_MARGIN)
        sheet = Template((RESOURCES / "manual.css").read_text("utf-8"))
        self.document().setDefaultStyleSheet(sheet.substitute(asdict(theme())))

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        """A picture, reduced smoothly to fit the page. Qt's own reduction is jagged."""
        image, ratio = QImage(MANUAL / QUrl(name).path()), self.devicePixelRatio()
        width = round(min(image.width(), _PICTURE_WIDTH) * ratio)
        image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        return image


class ManualWindow(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, tr("Manual"))
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.page, self.heading = "", 0
        self._shown = ManualPage("", ())
        self._trail: list[
            tuple[str, int, int]
        ] = []  # Each page left, its heading and how far it was scrolled.
        self.back = tool_button("arrow-left", tr("Back"), self._go_back)
        self.back.setShortcut(QKeySequence.StandardKey.Back)
        self.search = search_box(tr("Find on this page"), "")
        self.search.textEdited.connect(lambda: self._find(in_place=True))
        self.search.returnPressed.connect(lambda: self._find(in_place=False))
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        self.contents = named(QTreeWidget(), tr("Contents"))
        self.contents.setHeaderHidden(True)
        self.contents.setIndentation(14)
        self.contents.setRootIsDecorated(False)
        self.contents.setExpandsOnDoubleClick(False)
        for chosen in (
            self.contents.clicked,
            self.contents.activated,
        ):  # Queued, since the list is made anew.
            chosen.connect(self._choose, Qt.ConnectionType.QueuedConnection)
        self.reader = named(_Reader(), tr("Manual"))
        self.reader.anchorClicked.connect(self._follow)
        side = holding(column(row(self.back, self.search), self.contents))
        side.setFixedWidth(_CONTENTS_WIDTH)
        self.lay_out(row(side, self.reader, spacing=12))
        self.resize(_FIRST_SIZE.boundedTo(self.screen().availableSize() * 0.9))

    def open_at(self, address: str) -> None:
        """Come to the front, at an address such as `analysis.md#stability`."""
        name, anchor = split_address(address)
        name = name or self.page
        self.turn_to(name, read_page(name).find(anchor) or 0)
        self.activateWindow()
        self.reader.setFocus()

    def turn_to(self, page: str, heading: int) -> None:
        if self.page and (page, heading) != (self.page, self.heading):
            self._trail.append((self.page, self.heading, self.reader.verticalScrollBar().value()))
        self._show(page, heading)

    def renew(self) -> None:
        """Give way to a window at the same place, in the present language and theme."""
        parent = self.parentWidget()
        assert parent
        successor = ManualWindow(parent)
        successor.setGeometry(self.geometry())
        anchors = self._shown.headings[self.heading].anchors
        found = filter(None, map(read_page(self.page).find, anchors))
        successor.turn_to(self.page, next(found, 0))
        self.close()

    def _show(self, page: str, heading: int) -> None:
        self.show()  # The text must have its width before it can be scrolled to a heading.
        if page != self.page:
            self._shown = read_page(page)
            self.reader.setHtml(self._shown.html)
        self.page, self.heading = page, heading
        self.reader.scrollToAnchor(str(heading))
        self.back.setEnabled(bool(self._trail))
        self._list_contents()

    def _list_contents(self) -> None:
        """Every page, and the sections of this one."""
        with QSignalBlocker(self.contents):
            scrolled = self.contents.verticalScrollBar().value()
            self.contents.clear()
            entries = {}
            for name in dict.fromkeys([*CONTENTS, self.page]):
                headings = self._shown.headings if name == self.page else [ManualHeading(1, title_of(name))]
                parents = [self.contents.invisibleRootItem()]
                for index, heading in enumerate(headings):
                    del parents[heading.level :]
                    entry = entries[name, index] = QTreeWidgetItem(parents[-1], [heading.title])
                    entry.setData(0, _PLACE, (name, index))
                    entry.setFont(0, font(bold=heading.level == 1))
                    entry.setToolTip(0, plain_tip(heading.title))
                    parents.append(entry)
            self.contents.expandAll()
            self.contents.verticalScrollBar().setValue(scrolled)
            self.contents.setCurrentItem(entries[self.page, self.heading])

    def _choose(self) -> None:
        if entry := self.contents.currentItem():
            self.turn_to(*entry.data(0, _PLACE))

    def _follow(self, link: QUrl) -> None:
        if link.isRelative():
            self.open_at(link.toString())
        else:
            QDesktopServices.openUrl(link)

    def _go_back(self) -> None:
        page, heading, scrolled = self._trail.pop()
        self._show(page, heading)
        self.reader.verticalScrollBar().setValue(scrolled)

    def _find(self, *, in_place: bool) -> None:
        """Select the next match, going round at the end of the page."""
        cursor, document, text = self.reader.textCursor(), self.reader.document(), self.search.text()
        if not self.reader.viewport().rect().intersects(self.reader.cursorRect()):
            cursor = self.reader.cursorForPosition(QPoint())  # Look on from what is being read.
        if in_place:  # As the text is typed, the match in hand may still be one.
            cursor.setPosition(cursor.selectionStart())
        matches = document.find(text, cursor), document.find(text)
        match = next((each for each in matches if not each.isNull()), None)
        set_kind(self.search, bool(text) and match is None, "invalid")
        if match is not None:
            self.reader.setTextCursor(match)
