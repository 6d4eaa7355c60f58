"""What may be a player's name."""

from collections.abc import Mapping

from cakeref.errors import ArgumentError
from cakeref.message import Message
from cakeref.rules import Colour
from cakeref.rules.arguments import checked

LONGEST_NAME = 200  # characters. A longer name in an older record is kept, and shortened wherever it is shown.

Names = Mapping[Colour, str]


def new_names(names: Mapping[Colour, str | None] | None) -> dict[Colour, str]:
    """Checks the names that were given. None stands for no name, and becomes an empty one."""
    given = {
        checked("Each key of names", colour, Colour): checked("A name", "" if name is None else name, str)
        for colour, name in checked("names", names or {}, Mapping).items()
    }
    if any(len(name) > LONGEST_NAME for name in given.values()):
        raise ArgumentError(Message("The name is too long. The limit is {limit} characters.", limit=LONGEST_NAME))
    return given
