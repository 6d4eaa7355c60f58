"""Opens the dialogs that fit cakeref to the camera and the pieces, and applies their results."""

from dataclasses import replace
from functools import partial
from typing import Any

from cakeref.gui.context import WindowContext
from cakeref.gui.dialogs.form import present
from cakeref.gui.setup import ColoursDialog, LensDialog, PiecesDialog, PinsDialog
from cakeref.gui.widgets import ask
from cakeref.message import Message
from cakeref.profile import Profile
from cakeref_calibration.palette import Palette


def fit_grid(context: WindowContext) -> None:
    controller = context.controller
    if controller.image is not None:
        dialog = PinsDialog(
            context.translator, controller.image, controller.source_status.observation, context.dialog_parent
        )

        def use() -> None:
            pins = dialog.pins
            controller.loop.look_again(lambda session: session.feeder.watcher.pin(pins))

        present(dialog, use)


def teach_colours(context: WindowContext) -> None:
    tr, controller = context.translator, context.controller

    def offer(profile: Profile) -> None:
        if controller.image is not None and controller is context.game.controller:
            dialog = ColoursDialog(tr, controller.image, profile, context.dialog_parent)
            present(dialog, lambda: _change_profile(context, palette=dialog.taught))

    context.run_on_session(tr("Teach your colours"), lambda session, _: session.feeder.profile, offer)


def teach_pieces(context: WindowContext) -> None:
    tr, controller = context.translator, context.controller

    def offer(profile: Profile) -> None:
        if controller is not context.game.controller:
            return
        context.banner.withdraw("pieces")
        dialog = PiecesDialog(tr, controller, profile, context.dialog_parent)
        if controller.pause_for_teaching():
            dialog.finished.connect(lambda: offer_to_resume() if dialog.pieces_moved else controller.resume())
        present(dialog, lambda: _change_profile(context, palette=dialog.taught.palette, pieces=dialog.taught.pieces))

    def offer_to_resume() -> None:
        text = Message("The game is paused. Put the pieces back where they belong, and then resume.")
        context.banner.say(text, {Message("Resume"): controller.resume}, topic="paused")

    context.run_on_session(tr("Teach your pieces"), lambda session, _: session.feeder.profile, offer)


def calibrate_lens(context: WindowContext) -> None:
    controller = context.controller
    dialog = LensDialog(context.translator, lambda: controller.image, context.dialog_parent)
    present(dialog, lambda: _change_profile(context, lens=dialog.lens))


def forget_calibration(context: WindowContext) -> None:
    tr = context.translator
    question = tr("Forget the colours, the pieces and the lens that were learnt for this camera?")
    forget = partial(_change_profile, context, palette=Palette(), lens=None, pieces=None)
    answers = {tr("Forget them"): forget, tr("Cancel"): None}
    ask(context.dialog_parent, "cakeref", question, answers)


def _change_profile(context: WindowContext, **changes: Any) -> None:
    context.profile_replaced.emit()
    context.controller.loop.look_again(
        lambda session: session.feeder.set_profile(replace(session.feeder.profile, **changes))
    )
