"""The house rules that new games start with. They are kept in the user's data folder."""

import os
from dataclasses import fields
from pathlib import Path
from typing import Any

from cakeref.errors import CakerefError
from cakeref.house_file import load_house_rules, save_house_rules
from cakeref.message import Message
from cakeref.rules import HouseRules
from cakeref.storage import data_folder

FIRST_HOUSE = HouseRules(use_characters=True)  # until the user saves their own


def load_usual_house() -> HouseRules:
    return load_house_rules(usual_house_path()) if os.path.lexists(usual_house_path()) else FIRST_HOUSE


def save_usual_house(house: HouseRules) -> None:
    """A file with a mistake in it may hold characters that were typed by hand, so it is not replaced."""
    try:
        load_usual_house()
    except CakerefError as error:
        problem = Message(
            "{reason} Correct or delete the file, so that house rules can be saved.", reason=error.args[0]
        )
        raise CakerefError(problem) from None
    save_house_rules(house, usual_house_path())


def options_of(house: HouseRules) -> dict[str, Any]:
    """Everything that can be switched on or off, which is all but the characters."""
    return {field.name: getattr(house, field.name) for field in fields(house) if isinstance(field.default, bool)}


def usual_house_path() -> Path:
    return data_folder() / "house-rules.toml"
