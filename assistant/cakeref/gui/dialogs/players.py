"""Who plays, by what name, and in which order."""

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QWidget

from cakeref.gui.dialogs.form import FormDialog
from cakeref.gui.views.player_list import PlayerList, check_enough, colour_badge, name_field, typed_names
from cakeref.gui.widgets import label, row
from cakeref.i18n import Translator
from cakeref.presenters.library import PastGame
from cakeref.rules import Colour


class PlayersDialog(FormDialog):
    def __init__(
        self, tr: Translator, parent: QWidget, players: Sequence[Colour], names: Mapping[Colour, str], accept: str
    ) -> None:
        super().__init__(tr, parent, tr("Players"), accept)
        self._optional = not players
        self._list = PlayerList(tr, players, names)
        self.playing, self.fields, self.earlier = self._list.playing, self._list.fields, self._list.earlier
        how = tr("Tick the colours in play, and put them in the order of their turns.")
        self.lay_out(label(how, "muted"), self._list)
        self.setMinimumWidth(440)

    @property
    def players(self) -> tuple[Colour, ...]:
        return self._list.players

    @property
    def names(self) -> dict[Colour, str]:
        return self._list.names

    def collect(self) -> None:
        if self.players or not self._optional:
            check_enough(self.players)


class RenameDialog(FormDialog):
    """The names in an earlier game."""

    def __init__(self, tr: Translator, parent: QWidget, game: PastGame) -> None:
        super().__init__(tr, parent, tr("Rename the players"), tr("Save the names"))
        self.fields = {colour: name_field(tr, colour, game.names.get(colour, "")) for colour in game.entry.players}
        how = tr("This changes only the game of {when}. Wins are added up by name.", when=game.when)
        lines = (row(colour_badge(tr, colour, 26), field) for colour, field in self.fields.items())
        self.lay_out(label(how, "muted", wrap=True), *lines)
        self.setMinimumWidth(440)

    @property
    def names(self) -> dict[Colour, str]:
        return typed_names(self.fields)
