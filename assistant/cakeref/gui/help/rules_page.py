"""The rules in a window of their own, which can stay open beside the game."""

from collections.abc import Callable
from functools import partial
from html import escape

from PySide6.QtCore import QPointF, QSize, Qt, QUrl
from PySide6.QtGui import QGuiApplication, QImage, QPainter, QTextDocument
from PySide6.QtWidgets import QDialog, QFrame, QListWidget, QTextBrowser

from cakeref.gui import glyphs, theme
from cakeref.gui.context import WindowContext
from cakeref.gui.help.rule_drawings import SMALL, WIDE, paint_figure
from cakeref.gui.widgets import button, column, row
from cakeref.presenters.rules_text import Figure, Line, RulesText, Topic, rules_text
from cakeref.rules import HouseRules

SIZE = QSize(1080, 700)
TEXT_PIXELS = 19
MARK = QSize(22, 22)
SHARPNESS = 2  # pixels of a drawing for each pixel of the page, for dense screens


def show_rules(context: WindowContext) -> None:
    """Opens the page, or brings it to the front."""
    page = context.dialog_parent.findChild(RulesPage) or RulesPage(context)
    page.show()
    page.refresh()
    page.raise_()
    page.activateWindow()


class RulesPage(QDialog):
    def __init__(self, context: WindowContext) -> None:
        super().__init__(context.dialog_parent)
        self._context = context
        self._shown: object = None
        self.contents = QListWidget()
        self.contents.setFixedWidth(250)
        self.contents.setStyleSheet("font-size: 17px")
        self.contents.setWordWrap(True)
        self.contents.currentRowChanged.connect(self._jump)
        self.contents.clicked.connect(lambda index: self._jump(index.row()))
        self.text = QTextBrowser(openLinks=False)
        self.text.setFrameShape(QFrame.Shape.NoFrame)
        self.text.document().setDocumentMargin(24)
        self._close = button("", self.close)
        self.setLayout(row(column(self.contents, self._close), self.text, spacing=12, margin=12))
        self.text.setFocus()
        self.resize(SIZE.boundedTo(self.screen().availableSize()))
        context.settings_changed.connect(self.refresh)
        context.game.changed.connect(self.refresh)
        context.usual_house_changed.connect(self.refresh)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.refresh)

    def refresh(self) -> None:
        """Follows the house rules, the language and the theme."""
        tr, house = self._context.translator, self._house()
        if not self.isVisible() or self._shown == (tr, house, theme.current()):
            return
        self._shown = tr, house, theme.current()
        content, scrolled = rules_text(tr, house), self.text.verticalScrollBar().value()
        self.setWindowTitle(content.title)
        self.text.setAccessibleName(content.title)
        self.contents.setAccessibleName(tr("Contents"))
        self._close.setText(tr("Close"))
        self._close.setAccessibleName(tr("Close"))
        self.contents.clear()
        self.contents.addItems([section.title for section in content.sections])
        self._add_image("unconfirmed", MARK, lambda p: glyphs.draw(p, glyphs.question_mark, QPointF(), MARK.width()))
        for figure in {topic.figure for section in content.sections for topic in section.topics if topic.figure}:
            paint = partial(paint_figure, figure=figure, forward=-1 if house.right_to_left else 1, tr=tr)
            self._add_image(figure, WIDE if figure is Figure.LAB else SMALL, paint)
        self.text.setHtml(_page(content))
        self.text.verticalScrollBar().setValue(scrolled)

    def _house(self) -> HouseRules:
        controller = self._context.game.controller
        return controller.snapshot.house if controller and controller.judging else self._context.usual_house

    def _jump(self, section: int) -> None:
        if section >= 0:
            self.text.scrollToAnchor(str(section))

    def _add_image(self, name: str, size: QSize, paint: Callable[[QPainter], None]) -> None:
        image = QImage(size * SHARPNESS, QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(SHARPNESS)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            painter.translate(size.width() / 2, size.height() / 2)
            paint(painter)
        self.text.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)


def _page(content: RulesText) -> str:
    accent = theme.current().accent.name()
    parts = [f'<p style="font-size: 36px; font-weight: 700">{escape(content.title)}</p>']
    parts.append(_line(content, Line(content.about_unconfirmed, unconfirmed=True)))
    for number, section in enumerate(content.sections):
        style = f"font-size: 28px; font-weight: 700; color: {accent}; margin-top: 30px; margin-bottom: 0"
        parts.append(f'<p style="{style}"><a name="{number}"></a>{escape(section.title)}</p>')
        parts += (_topic(content, topic) for topic in section.topics)
    return f'<body style="font-size: {TEXT_PIXELS}px">{"".join(parts)}</body>'


def _topic(content: RulesText, topic: Topic) -> str:
    title = topic.title and f'<p style="font-size: 22px; font-weight: 700; margin: 0">{escape(topic.title)}</p>'
    text = title + "".join(_line(content, line) for line in topic.lines)
    if topic.figure is None:
        return text
    if topic.figure is Figure.LAB:
        return f'<p align="center">{_image(topic.figure, WIDE)}</p>{text}'
    figure = f'<td width="{SMALL.width() + 16}">{_image(topic.figure, SMALL)}</td>'
    return f'<table width="100%" style="margin-top: 16px"><tr>{figure}<td>{text}</td></tr></table>'


def _line(content: RulesText, line: Line) -> str:
    if not line.unconfirmed:
        return f'<p style="margin-top: 8px; margin-bottom: 0">{escape(line.text)}</p>'
    mark = f'<td width="{MARK.width() + 10}">{_image("unconfirmed", MARK, content.unconfirmed)}</td>'
    text = f'<td style="color: {theme.current().muted.name()}">{escape(line.text)}</td>'
    return f'<table width="100%" cellspacing="0" style="margin-top: 8px"><tr>{mark}{text}</tr></table>'


def _image(name: str, size: QSize, meaning: str = "") -> str:
    meaning = escape(meaning)
    return f'<img src="{name}" width="{size.width()}" height="{size.height()}" alt="{meaning}" title="{meaning}">'
