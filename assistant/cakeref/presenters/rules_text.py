"""The game explained to somebody who has never played, under one table's house rules."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from cakeref.i18n import Translator
from cakeref.i18n.house import character_rule, option_label
from cakeref.i18n.names import card_help, card_name, phase_name, token_name
from cakeref.rules import Card, HouseRules, Phase, Token
from cakeref.rules.house import ATLAS_AND_P_BODY


class Figure(StrEnum):
    """Drawings that are not of one card or one phase."""

    LAB = "lab"
    SUBJECT = "subject"
    SCORE = "score"
    ENDING = "ending"
    CHARACTER = "character"


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    unconfirmed: bool = False


@dataclass(frozen=True, slots=True)
class Topic:
    title: str  # may be empty
    figure: Figure | Phase | Card | None
    lines: tuple[Line, ...]


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    topics: tuple[Topic, ...]


@dataclass(frozen=True, slots=True)
class RulesText:
    title: str
    unconfirmed: str  # what the mark on an unconfirmed line is called
    about_unconfirmed: str
    sections: tuple[Section, ...]


def rules_text(tr: Translator, house: HouseRules) -> RulesText:
    parts = (
        (tr("The aim"), _aim),
        (tr("Setting up"), _set_up),
        (tr("A turn"), _turn),
        (tr("Turret, cube and portals"), _tokens),
        (tr("The end of the game"), _end),
        (tr("The cards"), _cards),
        (option_label(tr, "characters"), _characters),
    )
    return RulesText(
        tr("How to play"),
        tr("Unconfirmed rule"),
        tr("This mark means that we could not confirm a rule. If your rulebook differs, change it in the house rules."),
        tuple(Section(title, tuple(topics(tr, house))) for title, topics in parts),
    )


def _topic(title: str, figure: Figure | Phase | Card | None, *lines: str | Line) -> Topic:
    return Topic(title, figure, tuple(Line(line) if isinstance(line, str) else line for line in lines))


def _option(chosen: bool, if_chosen: str, otherwise: str) -> Line:
    return Line(if_chosen if chosen else otherwise, unconfirmed=True)


def _aim(tr: Translator, house: HouseRules) -> Iterator[Topic]:
    yield _topic(
        tr("Have the most cake"),
        Figure.SCORE,
        tr(
            "You win by having more cakes in the lab than anybody else at the moment when the game ends. "
            "The lab is like a conveyor belt: in every turn, a room drops off one end and comes back empty "
            "at the other. Cakes that drop off with it are burnt."
        ),
    )
    yield _topic(
        tr("Your subjects do the work"),
        Figure.SUBJECT,
        tr(
            "The little figures are your test subjects. They win rewards for you, carry your cakes to safety, "
            "and drag your rivals' cakes toward the fire."
        ),
    )


def _set_up(tr: Translator, house: HouseRules) -> Iterator[Topic]:
    yield _topic(
        "",
        Figure.LAB,
        tr(
            "Shuffle the tiles and build the lab from 15 of them, five to a row, with the print upright. "
            "Each is a room."
        ),
        tr("The rooms at the right end are the new edge, where pieces enter. Those at the left end are the old edge.")
        if house.right_to_left
        else tr(
            "The rooms at the left end are the new edge, where pieces enter. Those at the right end are the old edge."
        ),
        tr(
            "Two to four can play. Take the 8 subjects and 8 cakes of one colour as your supply, "
            "and a portal-gun card. Stand 1, 2 and 1 of your subjects in the three rooms of the new edge, "
            "from top to bottom."
        ),
        tr("Put the two portals on the old edge. The player who most recently ate cake goes first."),
        _option(
            house.outermost_new_edge,
            tr("A row's first room is on the new edge only if no room beside it sticks out further."),
            tr("The first room of every row is on the new edge, however uneven the rows become."),
        ),
        _option(
            house.outermost_old_edge,
            tr("A row's last room is on the old edge only if no room beside it sticks out further."),
            tr("The last room of every row is on the old edge, however uneven the rows become."),
        ),
    )


def _turn(tr: Translator, house: HouseRules) -> Iterator[Topic]:
    yield _topic("", None, tr("Go through these four phases in order. Then it is the next player's turn."))
    lines = {Phase.CARDS: _playing_cards, Phase.MOVE: _moving, Phase.ACTIVATE: _activating, Phase.RECYCLE: _recycling}
    for number, phase in enumerate(Phase, 1):
        yield _topic(f"{number}. {phase_name(tr, phase)}", phase, *lines[phase](tr, house))


def _playing_cards(tr: Translator, house: HouseRules) -> Iterator[str | Line]:
    yield tr("Play as many cards as you like, or none. You start with no cards, and earn them as bonuses and rewards.")
    yield _option(
        house.portal_gun_needs_card,
        tr("Instead of doing what a card says, you may spend it on one shot of the portal gun."),
        tr("You may also fire the portal gun now. It costs no card."),
    )


def _moving(tr: Translator, house: HouseRules) -> Iterator[str | Line]:
    yield tr(
        "Choose a room, and walk subjects of yours from it into one adjacent room. "
        "Each of them may take a cake along, yours or a rival's."
    )
    yield tr("If just one subject walks, you get a bonus: draw a card, or add a subject on the new edge.")
    yield _option(
        house.move_some,
        tr("You may take one of your subjects in the room, some of them, or all."),
        tr("You may take one of your subjects in the room or all of them, and no number in between."),
    )
    yield _option(
        house.lone_subject_bonus,
        tr("You get the bonus even if that subject was your only one in the room."),
        tr("You get no bonus if that subject was your only one in the room."),
    )
    yield _option(house.move_compulsory, tr("If you can move, you have to."), tr("You may skip the move."))


def _activating(tr: Translator, house: HouseRules) -> Iterator[str | Line]:
    yield tr(
        "Pick one room on the old edge, and mark it with GLaDOS. Whoever has more subjects in it than anybody else "
        "has the majority, and gets the rewards printed on it. That may be a rival. "
        "If it is tied or empty, nobody does."
    )
    yield tr("A reward is a card, a subject, a cake, the turret or the cube. Subjects and cakes enter on the new edge.")
    yield _option(
        house.rewards_compulsory,
        tr("You have to take a subject or a cake that you win, if your supply has one."),
        tr("You may turn down any subject or cake that you win."),
    )
    yield _option(
        house.token_rewards_like_cards,
        tr("Winning the turret or the cube is like playing that card, and may be turned down."),
        tr("A turret or cube that is won goes on the new edge, and may be turned down."),
    )
    yield _option(
        house.winner_places_tokens,
        tr("The player who won it decides where it goes."),
        tr("The player on turn decides where it goes, whoever won it."),
    )


def _recycling(tr: Translator, house: HouseRules) -> Iterator[str | Line]:
    yield tr("Empty the activated room. Its subjects go back to their owners, but its cakes burn and never come back.")
    yield tr("Flip the tile, and add it at the new end of any row, so that it touches a room of the new edge.")
    yield _option(
        house.recycled_tokens_leave,
        tr("If the turret, the cube or a portal was in the room, set it aside."),
        tr("If the turret, the cube or a portal was in the room, it travels with the tile."),
    )
    yield _option(
        house.lab_may_split,
        tr("It does not matter if this leaves a gap, empties a row or cuts the lab in two."),
        tr("This must not leave a gap, empty a row or cut the lab in two."),
    )


def _tokens(tr: Translator, house: HouseRules) -> Iterator[Topic]:
    yield _topic(
        token_name(tr, Token.TURRET),
        Card.TURRET,
        tr(
            "No subject survives in a room with the turret, whichever of them came first. "
            "Destroyed subjects go back to their owners, and can enter again. Cakes are not harmed."
        ),
    )
    yield _topic(
        token_name(tr, Token.CUBE),
        Card.CUBE,
        _option(
            house.cube_blocks_rewards or not house.cube_room_has_majority,
            tr("Nobody gets the rewards of a room with the cube in it."),
            tr("A room with the cube in it gives its rewards like any other."),
        ),
        _option(
            house.cube_room_has_majority,
            tr("A player can still have the majority there."),
            tr("Nobody can have the majority there."),
        ),
    )
    yield _topic(
        tr("The portals"),
        Card.PORTALS,
        tr("The two portals join their rooms. Anything that could go to an adjacent room can go through them."),
        _option(
            house.old_edge_portal_open,
            tr("They keep working when one of them ends up on the old edge."),
            tr("They stop working when one of them ends up on the old edge."),
        ),
    )


def _end(tr: Translator, house: HouseRules) -> Iterator[Topic]:
    yield _topic(
        tr("When it ends"),
        Figure.ENDING,
        tr(
            "As soon as any player has no subject left in the lab, the game is over, even in the middle of a turn. "
            "So if you are ahead, try to lose your own subjects."
        ),
        _option(
            house.burnt_cakes_end_game,
            tr("It is also over as soon as one player's eighth cake burns."),
            tr("It goes on even if all of a player's cakes have burnt."),
        ),
        _option(
            house.recycle_before_ending,
            tr("If the last subject leaves in a recycled room, that room's cakes still burn."),
            tr("If the last subject leaves in a recycled room, that room's cakes still count."),
        ),
    )
    yield _topic(
        tr("Who wins"),
        Figure.SCORE,
        tr("Count each player's cakes in the lab. The highest count wins, even for a player with no subjects left."),
        _option(
            house.tie_to_most_subjects,
            tr("Among players with equally many cakes, the one with more subjects in the lab wins."),
            tr("Players with equally many cakes win together."),
        ),
    )


def _cards(tr: Translator, house: HouseRules) -> Iterator[Topic]:
    for card in Card:
        yield _topic(card_name(tr, card), card, card_help(tr, card))
    yield _topic(
        "",
        None,
        _option(
            house.cards_carry_cakes,
            tr("A subject that is moved by a card may take a cake along."),
            tr("A subject that is moved by a card takes no cake along."),
        ),
        _option(
            house.cards_earn_bonus,
            tr("Moving just one of your subjects by a card gives you the bonus too."),
            tr("Moving a subject by a card gives no bonus."),
        ),
    )


def _characters(tr: Translator, house: HouseRules) -> Iterator[Topic]:
    what = tr(
        "Played cards go on one pile, with their backs up. Each back shows a character with a special rule. "
        "The one on top applies to everybody."
    )
    if not house.use_characters:
        yield _topic("", None, what, tr("Your house rules leave the characters out, so you can ignore the backs."))
        return
    yield _topic("", None, what, tr("cakeref knows the characters below. For any other, read the card."))
    for character in house.characters:
        rule = Line(character_rule(tr, character), unconfirmed=character == ATLAS_AND_P_BODY)
        yield _topic(character.name, Figure.CHARACTER, rule)
