"""Teaches the owner's pieces: it shows where to put them, takes the pictures, learns, and shows what it then sees."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from cakeref import vision
from cakeref.errors import CakerefError
from cakeref.gui import glyphs
from cakeref.gui.game_controller import GameController
from cakeref.gui.jobs import run_job, stop_jobs
from cakeref.gui.setup.dialog import SetupDialog
from cakeref.gui.views.lab_map import MapView
from cakeref.gui.views.picture import PictureView
from cakeref.gui.widgets import CheckBox, GlyphIcon, ask, ask_to_discard, button, column, frame, label, row
from cakeref.i18n import Translator
from cakeref.i18n.names import colour_name, token_name
from cakeref.message import Message
from cakeref.presenters.lab_map import plain_map
from cakeref.presenters.piece_layouts import layouts, misread_rooms, rooms_to_teach, whole_lab
from cakeref.presenters.piece_lessons import LearntPieces, learn_pieces, learnt_text
from cakeref.profile import Profile
from cakeref.referee import lab_of
from cakeref.rules import Cell, Colour, Lab, Token
from cakeref.rules.parts import MIN_PLAYERS

MOST_WARNINGS = 2  # More would not fit.


class PiecesDialog(SetupDialog):
    """`taught` is the profile to keep. The steps are choosing the pieces, one for each layout, and the result."""

    def __init__(self, tr: Translator, controller: GameController, profile: Profile, parent: QWidget) -> None:
        super().__init__(tr, parent, tr("Teach your pieces"), PictureView(), "")
        self.resize(1160, 660)
        self.taught = profile
        self.pieces_moved = False
        self._controller, self._profile = controller, profile
        self._forward = -1 if controller.snapshot.house.right_to_left else 1
        self._layouts: tuple[Lab, ...] = ()
        self._lessons: list[vision.Lesson] = []
        self._learnt: LearntPieces | None = None
        self._reviewed = 0
        self.map = MapView()
        self._map_card = frame(row(self.map, margin=2), "card")
        self._step, self._how = label(role="heading", wrap=True), label(role="lead", wrap=True)
        self.colours = {colour: CheckBox(colour_name(tr, colour)) for colour in Colour}
        self.tokens = {token: CheckBox(token_name(tr, token)) for token in Token}
        self._choices, self._legend = self._build_choices(), self._build_legend()
        self._back = button(tr("Back"), self._go_back, "chip")
        self._other = button(tr("Next picture"), self._review_next, "chip")
        main = column(spacing=10)
        main.addWidget(self._map_card, 1)
        main.addWidget(self.picture, 1)
        self.lay_out(self._step, self._how, self._choices, self._legend, row(self._back, self._other, None), main=main)
        controller.image_changed.connect(self._show_live)
        self._show_step()

    def _build_choices(self) -> QWidget:
        grid = QGridLayout()
        grid.setVerticalSpacing(10)
        grid.setContentsMargins(0, 0, 0, 0)
        marks = [glyphs.badge(colour) for colour in Colour], [glyphs.token(token) for token in Token]
        for across, boxes in enumerate((self.colours.values(), self.tokens.values())):
            for down, (box, mark) in enumerate(zip(boxes, marks[across], strict=True)):
                box.setChecked(True)
                box.setIcon(glyphs.icon(mark))
                grid.addWidget(box, down, across)
        return frame(grid)

    def _build_legend(self) -> QWidget:
        tr = self._tr
        self._token_lines = {
            token: frame(row(GlyphIcon(glyphs.token(token), 22), label(token_name(tr, token)))) for token in Token
        }
        subjects = row(GlyphIcon(glyphs.badge(Colour.RED, "2"), 22), label(tr("Two red subjects")))
        cakes = row(GlyphIcon(glyphs.cake(Colour.BLUE), 22), label(tr("One blue cake")))
        return frame(column(subjects, cakes, *self._token_lines.values(), spacing=4))

    def accept(self) -> None:
        """The main button ends each step."""
        if self._learnt:
            super().accept()
            return
        try:
            self._take_picture() if self._layouts else self._begin()
        except CakerefError as error:
            self.tell(self._tr.say(error), "warning")

    def reject(self) -> None:
        tr = self._tr
        if self._learnt and self._learnt.result.improved:
            ask_to_discard(tr, self)
        elif self._lessons and not self._learnt:
            answers = {tr("Stop"): super().reject, tr("Go back"): None}
            ask(self, self.windowTitle(), tr("Stop teaching? The pictures taken so far will be lost."), answers)
        else:
            super().reject()

    def done(self, result: int) -> None:
        stop_jobs(self)
        super().done(result)

    def _begin(self) -> None:
        colours = [colour for colour, box in self.colours.items() if box.isChecked()]
        if len(colours) < MIN_PLAYERS:
            raise CakerefError(Message("Tick at least two colours."))
        tokens = [token for token, box in self.tokens.items() if box.isChecked()]
        self._layouts = layouts(whole_lab(self._controller.source_status.observation), colours, tokens, self._forward)
        self.pieces_moved = True
        self._show_step()

    def _take_picture(self) -> None:
        tr, image, seen = self._tr, self._controller.image, self._controller.source_status.observation
        rooms = rooms_to_teach(self._layouts[len(self._lessons)], seen)
        assert seen and image is not None
        name, view = (
            tr("Picture {number}", number=len(self._lessons) + 1),
            seen.resized((image.shape[1], image.shape[0])).view,
        )
        lessons = [*self._lessons, vision.Lesson(name, image, rooms, view)]
        if len(lessons) < len(self._layouts):
            self._lessons = lessons
            self._show_step()
        else:  # If this fails or is cancelled, the last picture can be taken again.
            work = partial(learn_pieces, lessons, self._profile)
            run_job(tr, self, tr("Learning your pieces. This takes a minute or two."), work, self._take_result)

    def _take_result(self, learnt: LearntPieces) -> None:
        self._learnt, self._reviewed = learnt, len(learnt.lessons) - 1
        if learnt.result.improved:
            self.taught = replace(self._profile, palette=learnt.result.palette, pieces=learnt.result.pieces)
        self._show_step()

    def _go_back(self) -> None:
        if self._learnt:
            self._learnt, self.taught = None, self._profile
        elif self._lessons:
            self._lessons.pop()
        else:
            self._layouts = ()
        self._show_step()

    def _review_next(self) -> None:
        self._reviewed = (self._reviewed + 1) % len(self._layouts)
        self._show_step()

    def _show_step(self) -> None:
        tr = self._tr
        self.tell("")
        self._choices.setVisible(not self._layouts)
        for widget in (self._map_card, self._legend, self._back):
            widget.setVisible(bool(self._layouts))
        self._other.setVisible(self._learnt is not None)
        if self._learnt:
            action = self._show_result(self._learnt)
        elif self._layouts:
            action = self._show_layout(len(self._lessons))
        else:
            action = tr("Begin")
            self._step.setText(tr("Which pieces do you have?"))
            self._how.setText(
                tr(
                    "Lay out the lab, under the light that you play in. You will put the pieces in it three times. "
                    "Untick any that you do not use."
                )
            )
        self.use.setText(action)
        self.use.setAccessibleName(action)
        self.use.setFocus()
        self._show_live()

    def _show_layout(self, index: int) -> str:
        tr, lab = self._tr, self._layouts[index]
        self._step.setText(tr("Picture {number} of {count}", number=index + 1, count=len(self._layouts)))
        first = tr("Set up the start position as on the map, with no other piece or token in the lab.")
        later = tr("Move the pieces so that each room holds just what the map shows. Stand them a little apart.")
        self._how.setText(f"{later if index else first} {tr('Then take your hands away.')}")
        self._show_map(lab, self._controller.source_status.observation)
        return tr("Take the picture")

    def _show_result(self, learnt: LearntPieces) -> str:
        tr, lesson, seen = self._tr, learnt.lessons[self._reviewed], learnt.seen[self._reviewed]
        wrong = misread_rooms(lesson.rooms, seen)
        self._step.setText(tr("What cakeref sees now"))
        self._how.setText(learnt_text(tr, learnt.result))
        self._legend.hide()
        self._show_map(lab_of(seen.reading.rooms), seen, wrong)
        self.picture.show_picture(lesson.image)
        self.picture.show_observation(seen)
        self.picture.show_caption(lesson.name)
        self.picture.mark(wrong)
        notes = [tr.say(warning) for warning in learnt.result.warnings[:MOST_WARNINGS]]
        if wrong:
            notes.append(tr("In the outlined rooms, cakeref sees something other than what it asked for."))
        self.tell("\n".join(notes), "muted")
        return tr("Use these pieces") if learnt.result.improved else tr("Close")

    def _show_map(self, lab: Lab, seen: vision.Observation | None, flagged: tuple[Cell, ...] = ()) -> None:
        shown = replace(plain_map(self._tr, lab, self._forward, seen), flagged=flagged)
        self.map.show_map(shown)
        self.map.setAccessibleName("\n".join(room.description for room in shown.rooms))
        for token, line in self._token_lines.items():
            line.setVisible(lab.find(token) is not None)

    def _show_live(self) -> None:
        if not self._learnt:
            seen = self._controller.source_status.observation
            self.picture.show_picture(self._controller.image)
            self.picture.show_observation(seen and replace(seen, detections=()))  # Its guesses would only confuse.
            self.picture.show_caption("")
            self.picture.mark(())
