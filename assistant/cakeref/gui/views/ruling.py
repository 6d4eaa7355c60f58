"""A foul or a question: the rule, the pictures before and after, how to put it right, and the answers."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from cakeref.gui import glyphs
from cakeref.gui.game_controller import GameController
from cakeref.gui.views.picture import PictureView
from cakeref.gui.widgets import ElidedLabel, GlyphIcon, button, column, label, row, scrolling, set_role, toggle
from cakeref.i18n import Translator
from cakeref.i18n.names import answer_name
from cakeref.presenters.view_state import ViewState
from cakeref.referee import Answer, Ruling


class RulingView(QFrame):
    def __init__(self, tr: Translator, controller: GameController) -> None:
        super().__init__()
        self._tr = tr
        self._controller = controller
        self._mark = GlyphIcon(glyphs.foul, 22)
        self.title, self._where = ElidedLabel(role="heading"), ElidedLabel(role="muted")
        self.text, self.remedy = label(wrap=True), label(role="strong", wrap=True)
        self.pictures = PictureView(), PictureView()
        self.answers = {
            answer: toggle(
                answer_name(tr, answer), partial(controller.answer, answer), None, tip=tr("Key {key}", key=key)
            )
            for key, answer in enumerate(Answer, 1)
        }
        close = button("", controller.close_panel, "link", glyphs.symbol("close"), tr("Decide later"))
        self._more = label(role="muted")
        words = column(row(self._mark, self.title, None), self._where, spacing=2)
        words.addWidget(scrolling(column(self.text, self.remedy, None, spacing=2)), 1)
        top = row(spacing=6)
        top.addLayout(words, 5)
        for picture in self.pictures:
            picture.overlay = False
            picture.corner = 0
            top.addWidget(picture, 2)
        top.addWidget(close, alignment=Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(top, row(*self.answers.values(), None, self._more, spacing=6), spacing=6, margin=10))

    def show_ruling(self, ruling: Ruling, view_state: ViewState) -> None:
        tr = self._tr
        words, foul = view_state.words, ruling.question is None
        set_role(self, "foul" if foul else "question")
        self._mark.show_glyph(glyphs.foul if foul else glyphs.question_mark)
        self.title.setText(words.title(ruling))
        where = tr("Foul") if foul else tr("Question"), words.player(ruling.player), words.rooms(ruling.rooms)
        self._where.setText(" · ".join(filter(None, where)))
        self.text.setText(words.explanation(ruling))
        self.remedy.setText(words.remedy(ruling))
        others = len([other for other in view_state.waiting if other.id != ruling.id])
        self._more.setText(tr.plural("{n} more", "{n} more", others) if others else "")
        for answer, one in self.answers.items():
            one.setChecked(answer is ruling.answer)
        self.answers[Answer.CAMERA_WRONG].setVisible(not view_state.snapshot.by_hand)
        stored = self._controller.picture(ruling.before, earlier=True), self._controller.picture(ruling.after)
        for view, picture, caption in zip(self.pictures, stored, (tr("Before"), tr("After")), strict=True):
            view.setVisible(ruling.after is not None)
            view.show_picture(picture.image if picture else None)
            view.show_observation(picture.observation if picture else None)
            view.show_caption(caption)
            view.mark(ruling.rooms, close_up=True)
