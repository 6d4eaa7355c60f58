"""Undoes and redoes a change of the house rules in the usual ones too, since it was saved there as well."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject

from cakeref.gui.context import WindowContext
from cakeref.gui.game_controller import GameController
from cakeref.referee import HouseChanged
from cakeref.rules import HouseRules
from cakeref.session import Snapshot
from cakeref.session.usual_house import options_of


def sets_usual_house(controller: GameController) -> bool:
    """A change to an old record is for that record alone."""
    return bool(controller.source or controller.snapshot.by_hand)


def change_house(controller: GameController, house: HouseRules, usual_before: HouseRules) -> None:
    """Call it after the usual rules have been changed from `usual_before`."""
    if house != controller.snapshot.house:
        if undo := controller.findChild(HouseUndo):
            undo.note(controller.snapshot.house, house, usual_before)
        controller.tell(HouseChanged(house))


class HouseUndo(QObject):
    """Only the options follow. The characters that the user has described stay, whatever is undone."""

    def __init__(self, context: WindowContext, controller: GameController) -> None:
        super().__init__(controller)
        self._context, self._controller = context, controller
        # For a step from one set of the game's rules to another, the usual options that go with it. The two can
        # differ, as in the demo or in a game that was continued.
        self._steps: dict[tuple[HouseRules, HouseRules], dict[str, Any]] = {}
        controller.judged.connect(self._follow)

    def note(self, before: HouseRules, after: HouseRules, usual_before: HouseRules) -> None:
        changed = _changed_options(usual_before, self._context.usual_house)
        self._steps[before, after] = changed
        self._steps[after, before] = {name: not value for name, value in changed.items()}

    def _follow(self, earlier: Snapshot) -> None:
        before, after, usual = earlier.house, self._controller.snapshot.house, self._context.usual_house
        if before != after and sets_usual_house(self._controller):
            house = replace(usual, **self._steps.get((before, after), _changed_options(before, after)))
            if house != usual:
                self._context.set_usual_house(house)


def _changed_options(before: HouseRules, after: HouseRules) -> dict[str, Any]:
    return dict(options_of(after).items() - options_of(before).items())
