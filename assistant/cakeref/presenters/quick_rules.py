"""The short list of sentences from which a character's rule is picked."""

from dataclasses import replace
from typing import Any, NamedTuple

from cakeref.i18n import Translator
from cakeref.i18n.house import described_rule
from cakeref.rules import BonusFor, Character, Prize, TieGoesTo
from cakeref.rules.house import PLAIN


class QuickRule(NamedTuple):
    """One value of one field of `Character`."""

    field: str
    value: Any

    def sentence(self, tr: Translator) -> str:
        return described_rule(tr, replace(PLAIN, **{self.field: self.value}))

    def holds_for(self, character: Character) -> bool:
        now = getattr(character, self.field)
        return self.value[0] in now if isinstance(now, tuple) else bool(now == self.value)

    def toggled_in(self, character: Character) -> Character:
        """Picking a sentence drops those that contradict it. With none left, the players judge the character."""
        now, picking = getattr(character, self.field), not self.holds_for(character)
        changes: dict[str, Any] = {self.field: self.value if picking else getattr(PLAIN, self.field)}
        if isinstance(now, tuple):
            changes[self.field] = now + self.value if picking else tuple(one for one in now if one not in self.value)
        elif picking:
            changes |= {field: getattr(PLAIN, field) for field in _CONTRADICTED.get(self.field, ())}
        return never_plain(replace(character, **changes, judged_by_players=False))


_CONTRADICTED = {
    "move_all": ("most_movers",),
    "most_movers": ("move_all", "fewest_movers"),
    "fewest_movers": ("most_movers",),
}
QUICK_RULES = (
    QuickRule("most_movers", 1),
    QuickRule("fewest_movers", 2),
    QuickRule("move_all", True),
    QuickRule("move_distance", 2),
    QuickRule("cakes_per_subject", 0),
    QuickRule("bonus_for", BonusFor.NONE),
    QuickRule("bonus_for", BonusFor.ANY),
    QuickRule("rewards_added", (Prize.SUBJECT,)),
    QuickRule("rewards_withheld", (Prize.CAKE,)),
    QuickRule("cake_reward_needs", 2),
    QuickRule("tie_goes_to", TieGoesTo.PLAYER_ON_TURN),
    QuickRule("turret_harmless", True),
)


def judged_by_players(character: Character) -> Character:
    return Character(character.name, text=character.text, judged_by_players=True)


def never_plain(character: Character) -> Character:
    """Every real card changes something. Under the plain rules, cakeref would call a foul on what the card allows."""
    return judged_by_players(character) if character == Character(character.name, text=character.text) else character
