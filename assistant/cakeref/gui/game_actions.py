"""Changes the house rules and the players."""

from cakeref.gui.context import WindowContext
from cakeref.gui.dialogs.form import present
from cakeref.gui.dialogs.house import HouseDialog
from cakeref.gui.dialogs.players import PlayersDialog
from cakeref.referee import HouseChanged, PlayersGiven
from cakeref.rules import HouseRules
from cakeref.session.usual_house import save_usual_house


def edit_house(context: WindowContext) -> None:
    controller, house = context.game.controller, context.usual_house
    # The demo and the sample have the default rules, which must not replace the user's own.
    if controller and controller.judging and not controller.bundled:
        house = controller.snapshot.house
    dialog = HouseDialog(context.translator, context.dialog_parent, house)
    present(dialog, lambda: use_house(context, dialog.house))


def use_house(context: WindowContext, house: HouseRules) -> None:
    """For this game and the next ones. A change to an old record is for that record alone."""
    controller = context.game.controller
    if controller and house != controller.snapshot.house:
        controller.tell(HouseChanged(house))
    if controller is None or controller.source or controller.snapshot.by_hand:
        context.usual_house = house
        with context.banner.showing_errors():
            save_usual_house(house)
        if house.use_characters:
            context.change_settings(characters_asked=True)


def edit_players(context: WindowContext) -> None:
    tr, controller = context.translator, context.controller
    before = controller.snapshot.verdict.players
    dialog = PlayersDialog(tr, context.dialog_parent, before, controller.snapshot.names, tr("Use these players"))

    def use() -> None:
        controller.rename(dialog.names)
        if dialog.players != before:
            controller.tell(PlayersGiven(dialog.players))

    present(dialog, use)
