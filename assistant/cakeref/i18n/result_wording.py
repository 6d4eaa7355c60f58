"""Who has won or who leads, and why the game ended."""

from dataclasses import replace

from cakeref.i18n.naming import Naming
from cakeref.i18n.unconfirmed import options_deciding, unconfirmed_text
from cakeref.message import shortened
from cakeref.player_names import LONGEST_NAME
from cakeref.referee import Ending, Verdict
from cakeref.rules import Game


class ResultWording(Naming):
    def result(self, verdict: Verdict) -> str:
        """Who has won, or who leads."""
        return self.standing(verdict.game, verdict.over) if verdict.game else self.tr("The game has not started.")

    def standing(self, game: Game, over: bool) -> str:
        tr = self.tr
        leaders = game.leaders
        cakes, who = game.lab.cakes(leaders[0]), self.players(leaders)
        if over and len(leaders) == 1:
            return tr.plural("{player} wins with {n} cake.", "{player} wins with {n} cakes.", cakes, player=who)
        if over:
            return tr.plural(
                "{players} share the win with {n} cake each.",
                "{players} share the win with {n} cakes each.",
                cakes,
                players=who,
            )
        if len(leaders) == 1:
            return tr.plural("{player} leads with {n} cake.", "{player} leads with {n} cakes.", cakes, player=who)
        return tr.plural(
            "{players} are level with {n} cake each.", "{players} are level with {n} cakes each.", cakes, players=who
        )

    def ending(self, verdict: Verdict) -> str:
        """Why the game ended, and any unconfirmed option that decided it. Empty while the game goes on."""
        if not verdict.over or (game := verdict.game) is None:
            return ""
        said = [self._cause_of_ending(verdict, game)]
        if len(game.leaders) < len(game.but(house=replace(game.house, tie_to_most_subjects=False)).leaders):
            said.append(self.tr("The cakes were level, so the most subjects won."))
        options = options_deciding(game.but(play_on=False), lambda one: (one.over, one.leaders))
        return " ".join(filter(None, (*said, unconfirmed_text(self.tr, options))))

    def _cause_of_ending(self, verdict: Verdict, game: Game) -> str:
        tr, who, count = self.tr, self.players(verdict.ended_by), len(verdict.ended_by)
        match verdict.ending:
            case Ending.NO_SUBJECTS:
                return tr.plural(
                    "The game ended because {players} had no subject left in the lab.",
                    "The game ended because {players} had no subjects left in the lab.",
                    count,
                    players=who,
                )
            case Ending.CAKES_BURNT:
                return tr("The game ended because all 8 cakes of {players} were burnt.", players=who)
            case Ending.CHARACTER:
                name = shortened(game.rules.name, LONGEST_NAME)
                return tr("The game ended because {players} won by the rule of {name}.", players=who, name=name)
        return tr("The players stopped the game and counted the cakes.")
