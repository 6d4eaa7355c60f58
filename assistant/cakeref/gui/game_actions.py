"""Changes the house rules, the characters and the players, and calls a foul."""

from dataclasses import replace

from cakeref.deck_file import DescribedDeck
from cakeref.gui.characters.dialog import CharactersDialog
from cakeref.gui.context import WindowContext
from cakeref.gui.dialogs.call_foul import CallFoulDialog
from cakeref.gui.dialogs.form import present
from cakeref.gui.dialogs.house import HouseDialog
from cakeref.gui.dialogs.players import PlayersDialog
from cakeref.gui.house_undo import change_house, sets_usual_house
from cakeref.message import Message
from cakeref.referee import HouseChanged, PlayersGiven, Turn
from cakeref.rules import HouseRules
from cakeref.session.usual_deck import save_usual_deck
from cakeref.session.usual_house import save_usual_house


def edit_house(context: WindowContext) -> None:
    controller, house = context.game.controller, context.usual_house
    # The demo and the sample have the default rules, which must not replace the user's own.
    if controller and controller.judging and not controller.bundled:
        house = controller.snapshot.house
    dialog = HouseDialog(context.translator, context.dialog_parent, house)
    present(dialog, lambda: _use_house(context, dialog.house, house))


def _use_house(context: WindowContext, house: HouseRules, before: HouseRules) -> None:
    """For this game and the next ones. A change to an old record is for that record alone."""
    controller, usual = context.game.controller, context.usual_house
    if controller is None or sets_usual_house(controller):
        characters = usual.characters
        if house.characters != before.characters:
            # A game may lack characters that were described since it began. The dialog never asked about those.
            unseen = (one for one in characters if not (before.character(one.name) or house.character(one.name)))
            characters = (*house.characters, *unseen)
        context.set_usual_house(replace(house, characters=characters))
    if controller:
        change_house(controller, house, usual)


def edit_characters(context: WindowContext) -> None:
    def save(deck: DescribedDeck, in_use: bool) -> None:
        house = replace(context.usual_house, characters=deck.characters, use_characters=in_use)
        save_usual_house(house)  # first, so that no picture is ever saved without its rule
        context.usual_house = house
        context.usual_house_changed.emit()
        if deck.pictures != context.usual_deck:
            save_usual_deck(deck.pictures)
            context.usual_deck = deck.pictures

    before = context.usual_house
    present(CharactersDialog(context, save), lambda: _use_characters(context, before))


def _use_characters(context: WindowContext, usual_before: HouseRules) -> None:
    """The demo keeps the default rules, and an old record keeps its own unless the user says otherwise."""
    controller, usual = context.game.controller, context.usual_house
    if controller is None or controller.bundled:
        return
    controller.set_deck(context.usual_deck)
    house = replace(controller.snapshot.house, characters=usual.characters, use_characters=usual.use_characters)
    if house == controller.snapshot.house:
        return
    if sets_usual_house(controller):
        change_house(controller, house, usual_before)
    else:
        offers = {Message("Use them in this game too"): lambda: controller.tell(HouseChanged(house))}
        context.banner.say(Message("The characters are saved for your next games."), offers)


def edit_players(context: WindowContext) -> None:
    tr, controller = context.translator, context.controller
    before = controller.snapshot.verdict.players
    dialog = PlayersDialog(tr, context.dialog_parent, before, controller.snapshot.names, tr("Use these players"))

    def use() -> None:
        controller.rename(dialog.names)
        if dialog.players != before:
            controller.tell(PlayersGiven(dialog.players))

    present(dialog, use)


def call_foul(context: WindowContext, turn: Turn | None) -> None:
    controller = context.controller
    dialog = CallFoulDialog(context.dialog_parent, controller.view_state, turn)
    present(dialog, lambda: controller.tell(dialog.called))


def ask_for_hint(context: WindowContext) -> None:
    def switch_on() -> None:
        context.change_settings(hints=True)
        if controller := context.game.controller:
            controller.ask_for_hint()

    if context.settings.hints:
        context.controller.ask_for_hint()
    else:
        context.banner.say(Message("Hints are switched off."), {Message("Switch them on"): switch_on})
