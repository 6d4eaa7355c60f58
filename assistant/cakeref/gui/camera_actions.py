"""Opens the dialogs that fit cakeref to the camera and the pieces, and applies their results."""

from dataclasses import replace
from typing import Any

from cakeref.gui.context import WindowContext
from cakeref.gui.dialogs.form import present
from cakeref.gui.setup import ColoursDialog, LensDialog, PinsDialog
from cakeref.gui.widgets import ask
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


def calibrate_lens(context: WindowContext) -> None:
    controller = context.controller
    dialog = LensDialog(context.translator, lambda: controller.image, context.dialog_parent)
    present(dialog, lambda: _change_profile(context, lens=dialog.lens))


def forget_calibration(context: WindowContext) -> None:
    tr = context.translator
    question = tr("Forget the colours and the lens that were learnt for this camera?")
    answers = {tr("Forget them"): lambda: _change_profile(context, palette=Palette(), lens=None), tr("Cancel"): None}
    ask(context.dialog_parent, "cakeref", question, answers)


def _change_profile(context: WindowContext, **changes: Any) -> None:
    context.controller.loop.look_again(
        lambda session: session.feeder.set_profile(replace(session.feeder.profile, **changes))
    )
