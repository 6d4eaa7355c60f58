"""Seeded games from the engine, as a camera would report them, with the right answers."""

import random
from collections import Counter
from dataclasses import dataclass, field

from cakeref.referee import Referee, Seen
from cakeref.rules import (
    Activate,
    Card,
    Colour,
    Game,
    Lab,
    Move,
    Phase,
    Prize,
    Recycle,
    Rewards,
    Rule,
    TakeBonus,
    TakeReward,
    Token,
    apply,
    card_actions,
    legal_actions,
    moves,
)
from tests.referee.camera import Camera

FACES = [
    Rewards(*counts)
    for counts in (
        *((1, 0, 1), (2, 0, 1), (1, 0, 2), (0, 0, 2), (0, 0, 1), (0, 0, 3), (2, 0, 2), (1, 1), (2, 1), (1, 2), (0, 2)),
        *((0, 1, 1), (0, 0, 1, 1), (2, 0, 0, 1), (2, 0, 0, 0, 1), (0, 0, 1, 0, 1), (0, 0, 0, 0, 1)),
    )
]


@dataclass
class Habits:
    """How the players behave. Each figure is a chance."""

    merge: float = 0.35  # of an action sharing a reach with the next one of its turn
    cards: float = 0.4
    fouls: float = 0.0
    glados: float = 0.5
    loose: float = 0.0  # of a late bonus, late rewards, or a tile that is cleared or lifted first
    take_back: float = 0.0
    camera: Camera = field(default_factory=Camera)


@dataclass
class TrueTurn:
    player: Colour
    time: float = 0.0
    majority: Colour | None = None
    lab: Lab | None = None
    foul: Rule | None = None
    actions: list = field(default_factory=list)


class Table:
    """Plays one game. `readings` is what the camera saw and `turns` what happened."""

    def __init__(self, seed, habits=None, most_turns=24):
        self.random, self.habits = random.Random(seed), habits or Habits()
        self.seed = seed
        colours = self.random.sample(list(Colour), self.random.randint(2, 4))
        game = Game.start(colours, [self.random.choice(FACES) for _ in range(15)])
        lab = game.lab.with_token(Token.ORANGE_PORTAL, game.old_edge[0]).with_token(Token.BLUE_PORTAL, game.old_edge[2])
        self.game, self.readings, self.turns, self.shown = game.but(lab=lab), [], [], None
        self.glados = False
        self.show(self.game.lab)
        while not self.game.over and len(self.turns) < most_turns:
            self.play_turn()

    def chance(self, chance):
        return self.random.random() < chance

    def show(self, lab):
        lab = lab if self.glados else lab.with_token(Token.GLADOS, None)
        if lab != self.shown:
            self.shown = lab
            self.readings.append(self.habits.camera.read(lab, 5.0 * len(self.readings), self.seed))

    def rest(self):
        if not self.chance(self.habits.merge):
            self.show(self.game.lab)

    def do(self, action, legal=True):
        self.game = apply(self.game, action) if legal else action.force(self.game)
        self.turns[-1].actions.append(action)

    def plant(self, rule):
        """Fouls are planted only where no card could explain them."""
        turn = self.turns[-1]
        if turn.foul is None and self.chance(self.habits.fouls) and (self.empty_handed or rule not in (JUMP, BONUS)):
            turn.foul = rule
        return turn.foul is rule

    def play_turn(self):
        turn = TrueTurn(self.game.turn)
        self.turns.append(turn)
        self.empty_handed, self.late = not self.game.player(turn.player).cards, []
        self.glados = self.chance(self.habits.glados)
        for step in (self.play_cards, self.move, self.activate, self.recycle):
            if not self.game.over:
                step()
        self.show(self.game.lab)
        turn.time, turn.lab = self.readings[-1].time, self.game.lab

    def play_cards(self):
        while not self.game.over and self.game.player(self.game.turn).cards and self.chance(self.habits.cards):
            uses = card_actions(self.game, self.random.choice(list(Card)))
            if uses := [use for use in self.random.sample(uses, min(3, len(uses))) if self.shows(use)]:
                self.do(uses[0])
                self.rest()

    def shows(self, action):
        return action.force(self.game).lab != self.game.lab

    def safe_landing(self):
        return self.random.choice([cell for cell in self.game.new_edge if not self.game.deadly(cell)])

    def move(self):
        game = self.game
        if not (choices := list(moves(game))):
            return
        if self.chance(self.habits.take_back) and not (tried := apply(game, self.random.choice(choices))).over:
            self.show(game.lab)
            self.show(tried.lab)
            self.show(game.lab)
        weights = [
            (4 if move.target.x > move.source.x else 1) * (0.1 if game.deadly(move.target) else 1) for move in choices
        ]
        move = self.random.choices(choices, weights)[0]
        far = [c for c in game.lab if c != move.source and c not in game.reach(move.source) and not game.deadly(c)]
        if far and self.plant(JUMP):
            self.do(Move(move.source, self.random.choice(far), move.subjects, move.cakes), legal=False)
        else:
            self.do(move)
        if self.game.over:
            return
        self.rest()
        supply = self.game.subject_supply(game.turn)
        if self.game.bonus_due:
            self.do(TakeBonus(self.safe_landing() if supply and self.chance(0.5) else None))
        elif supply and self.plant(BONUS):
            self.do(TakeBonus(self.safe_landing()), legal=False)
        self.rest()

    def activate(self):
        game = self.game
        longest = max(sum(cell.row == edge.row for cell in game.lab) for edge in game.old_edge)
        long_rows = [edge for edge in game.old_edge if sum(cell.row == edge.row for cell in game.lab) >= longest - 1]
        cell = self.random.choice(long_rows)
        self.turns[-1].majority = game.majority(cell)
        self.do(Activate(cell))
        self.rest()
        tied = [c for c in game.lab[cell].strongest if c != game.turn and game.subject_supply(c)]
        if tied and game.majority(cell) is None and self.plant(TIE):
            self.do(TakeReward(self.random.choice(tied), Prize.SUBJECT, self.safe_landing()), legal=False)
        postponed = self.chance(self.habits.loose)
        while self.game.owed and not self.game.over:
            due = self.game.owed[0]
            if due.prize in (Prize.SUBJECT, Prize.CAKE):
                reward = TakeReward(*due, self.safe_landing())
                if postponed and reward.target != cell:
                    self.late.append(reward)
            else:
                reward = self.random.choice(
                    [a for a in legal_actions(self.game, Phase.ACTIVATE) if a.prize is due.prize]
                )
            self.do(reward)
        if not self.late:
            self.rest()

    def recycle(self):
        game, cell = self.game, self.game.activated
        room = game.lab[cell]
        if room.cakes and not self.late and self.plant(RESCUE):
            refuge = self.random.choice([c for c in (*game.lab.touching(cell), *game.new_edge) if c != cell])
            self.game = game = game.but(lab=game.lab.moving(cell, refuge, (), room.cakes[:1]))
            self.rest()
        if not self.late and self.chance(self.habits.loose):
            self.show(game.lab.with_rooms({cell: room._replace(subjects=(), cakes=())}))
        if not self.late and self.chance(self.habits.loose):
            self.show(game.lab.without_room(cell))
        snug = [p for p in game.places(cell) if any(c.row == p.row and c.x == p.x + 2 for c in game.lab if c != cell)]
        target = min(snug or game.places(cell), key=lambda place: self.random.random() * 5 - place.x)
        self.do(Recycle(target, self.random.choice(FACES)))
        if self.late:
            lab = self.game.lab
            for reward in self.late:
                pieces = {"subjects" if reward.prize is Prize.SUBJECT else "cakes": (reward.colour,)}
                lab = lab.with_rooms({reward.target: lab[reward.target].minus(**pieces)})
            self.show(lab)

    def judge(self, readings=None, **options):
        return Referee(**options).judge(map(Seen, self.readings if readings is None else readings))

    def misjudged(self, verdict):
        """The true turns that the verdict has wrong, and its turns that never were."""
        found = {turn.time: turn for turn in verdict.turns}
        wrong = [turn for turn in self.turns if not agrees(turn, found.pop(turn.time, None))]
        return wrong, list(found.values())

    def score(self, verdict):
        """Counts of the verdict's faults, and of the fouls that it named rightly by rule."""
        wrong, extra = self.misjudged(verdict)
        fouled = {turn.time for turn in self.turns if turn.foul}
        return Counter(
            (turn.foul for turn in self.turns if turn.foul and turn not in wrong),
            turns=len(self.turns),
            wrong=len(wrong),
            extra=len(extra),
            fouls=len(fouled),
            missed=sum(bool(turn.foul) for turn in wrong),
            false=sum(bool(turn.fouls) and turn.time not in fouled for turn in verdict.all_turns),
            questions=sum(len(turn.questions) for turn in verdict.all_turns),
            results=(verdict.cakes, verdict.winners) != (self.game.cakes, self.game.winners),
        )


JUMP, BONUS, TIE, RESCUE = Rule.MOVE_NOT_ADJACENT, Rule.BONUS_NOT_EARNED, Rule.REWARD_NOT_EARNED, Rule.CAKE_NOT_BURNT


def pieces(lab):
    return {cell: (room.subjects, room.cakes, room.tokens & {Token.TURRET, Token.CUBE}) for cell, room in lab.items()}


def agrees(true, turn):
    if turn is None or (turn.player, turn.majority, pieces(turn.lab)) != (true.player, true.majority, pieces(true.lab)):
        return False
    return [ruling.foul.rule for ruling in turn.fouls] == ([true.foul] if true.foul else [])
