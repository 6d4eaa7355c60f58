"""Changes the house rules, the characters and the players."""

from dataclasses import replace

from cakeref.deck_file import DescribedDeck
from cakeref.gui.characters.dialog import CharactersDialog
from cakeref.gui.context import WindowContext
from cakeref.gui.dialogs.form import present
from cakeref.gui.dialogs.house import HouseDialog
from cakeref.gui.dialogs.players import PlayersDialog
from cakeref.message import Message
from cakeref.referee import HouseChanged, PlayersGiven
from cakeref.rules import HouseRules
from cakeref.session.usual_deck import save_usual_deck
from cakeref.session.usual_house import save_usual_house


def edit_house(context: WindowContext) -> None:
    controller, house = context.game.controller, context.usual_house
    # The demo and the sample have the default rules, which must not replace the user's own.
    if controller and controller.judging and not controller.bundled:
        house = controller.snapshot.house
    dialog = HouseDialog(context.translator, context.dialog_parent, house)
    present(dialog, lambda: _use_house(context, dialog.house, dialog.house.characters != house.characters))


def _use_house(context: WindowContext, house: HouseRules, new_characters: bool) -> None:
    """For this game and the next ones. A change to an old record is for that record alone."""
    controller = context.game.controller
    if controller and house != controller.snapshot.house:
        controller.tell(HouseChanged(house))
    if controller is None or controller.source or controller.snapshot.by_hand:
        # A game that was continued may have fewer characters than have been described since.
        context.usual_house = house if new_characters else replace(house, characters=context.usual_house.characters)
        with context.banner.showing_errors():
            save_usual_house(context.usual_house)


def edit_characters(context: WindowContext) -> None:
    def save(deck: DescribedDeck, in_use: bool) -> None:
        house = replace(context.usual_house, characters=deck.characters, use_characters=in_use)
        save_usual_house(house)  # first, so that no picture is ever saved without its rule
        context.usual_house = house
        if deck.pictures != context.usual_deck:
            save_usual_deck(deck.pictures)
            context.usual_deck = deck.pictures

    present(CharactersDialog(context, save), lambda: _use_characters(context))


def _use_characters(context: WindowContext) -> None:
    """The demo keeps the default rules, and an old record keeps its own unless the user says otherwise."""
    controller, usual = context.game.controller, context.usual_house
    if controller is None or controller.bundled:
        return
    controller.set_deck(context.usual_deck)
    house = replace(controller.snapshot.house, characters=usual.characters, use_characters=usual.use_characters)
    if house == controller.snapshot.house:
        return
    if controller.source or controller.snapshot.by_hand:
        controller.tell(HouseChanged(house))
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
