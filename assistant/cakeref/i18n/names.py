"""What the game's parts are called, and the short things that the referee says."""

from collections.abc import Iterable, Sequence

from cakeref.i18n.translator import Translator
from cakeref.message import mark
from cakeref.reading import Cause
from cakeref.referee import Answer, NoticeKind, TrackingGap, Verdict
from cakeref.rules import Card, Colour, Phase, Prize, Rewards, Token
from cakeref.vision.observation import Advice


def colour_name(tr: Translator, colour: Colour) -> str:
    """As the name of a player."""
    return {
        Colour.RED: tr.within("player", "Red"),
        Colour.BLUE: tr.within("player", "Blue"),
        Colour.YELLOW: tr.within("player", "Yellow"),
        Colour.PURPLE: tr.within("player", "Purple"),
    }[colour]


def token_name(tr: Translator, token: Token) -> str:
    return {
        Token.TURRET: tr.within("token", "Turret"),
        Token.CUBE: tr.within("token", "Cube"),
        Token.ORANGE_PORTAL: tr.within("token", "Orange portal"),
        Token.BLUE_PORTAL: tr.within("token", "Blue portal"),
        Token.GLADOS: "GLaDOS",
    }[token]


def card_name(tr: Translator, card: Card) -> str:
    return {
        Card.TURRET: tr.within("card", "Turret"),
        Card.CAKE: tr.within("card", "Cake"),
        Card.FUNNEL: tr.within("card", "Funnel"),
        Card.GEL: tr.within("card", "Gel"),
        Card.CUBE: tr.within("card", "Cube"),
        Card.INCINERATOR: tr.within("card", "Incinerator"),
        Card.PLATE: tr.within("card", "Plate"),
        Card.REDIRECTION: tr.within("card", "Redirection"),
        Card.PORTALS: tr.within("card", "Portal gun"),
    }[card]


_CARD_HELP = {
    Card.TURRET: mark(
        "Put the turret on the new edge or, if it is in the lab, move it to an adjacent room. "
        "It destroys every subject in its room, yours too."
    ),
    Card.CAKE: mark("Put one of your cakes on the new edge."),
    Card.FUNNEL: mark("Any number of your subjects in one row each go one room toward the old edge."),
    Card.GEL: mark("All subjects in one room, of every colour, go to one adjacent room."),
    Card.CUBE: mark("Put the cube in any room. That room then pays nobody, unless the house rules say otherwise."),
    Card.INCINERATOR: mark("Burn one cake of a player who has more cakes in the lab than you."),
    Card.PLATE: mark("One subject of any colour goes to an adjacent room."),
    Card.REDIRECTION: mark("Destroy one subject, the turret or the cube, anywhere."),
    Card.PORTALS: mark(
        "Put the portals in two different rooms, neither on the old edge. Those rooms then count as adjacent."
    ),
}


def card_help(tr: Translator, card: Card) -> str:
    return tr(_CARD_HELP[card])


def phase_name(tr: Translator, phase: Phase) -> str:
    return {
        Phase.CARDS: tr.within("phase", "Cards"),
        Phase.MOVE: tr.within("phase", "Move"),
        Phase.ACTIVATE: tr.within("phase", "Activate"),
        Phase.RECYCLE: tr.within("phase", "Recycle"),
    }[phase]


def prize_name(tr: Translator, prize: Prize) -> str:
    return {
        Prize.SUBJECT: tr.within("reward", "Subject"),
        Prize.CARD: tr.within("reward", "Card"),
        Prize.CAKE: tr.within("reward", "Cake"),
        Prize.TURRET: tr.within("reward", "Turret"),
        Prize.CUBE: tr.within("reward", "Cube"),
    }[prize]


def piece_name(tr: Translator, piece: str | None, colour: Colour | None = None) -> str:
    """A piece as the subject of a sentence: "a red cake"."""
    if colour and piece in ("subject", "cake"):
        adjective = colour_name(tr, colour).lower()
        return (
            tr("a {colour} cake", colour=adjective) if piece == "cake" else tr("a {colour} subject", colour=adjective)
        )
    return {
        "subject": tr.within("subject", "a subject"),
        "cake": tr.within("subject", "a cake"),
        "card": tr.within("subject", "a card"),
        Token.TURRET: tr.within("subject", "the turret"),
        Token.CUBE: tr.within("subject", "the cube"),
        Token.ORANGE_PORTAL: tr.within("subject", "the orange portal"),
        Token.BLUE_PORTAL: tr.within("subject", "the blue portal"),
        Token.GLADOS: "GLaDOS",
    }.get(piece or "", tr.within("subject", "a piece"))


def piece_object(tr: Translator, piece: str | None, colour: Colour | None = None) -> str:
    """A piece as the object of a sentence. In Czech only the feminine ones change."""
    return {
        "card": tr.within("object", "a card"),
        Token.TURRET: tr.within("object", "the turret"),
        Token.CUBE: tr.within("object", "the cube"),
        None: tr.within("object", "a piece"),
    }.get(piece) or piece_name(tr, piece, colour)


def counted(tr: Translator, kind: Prize, colours: Sequence[Colour]) -> list[str]:
    """Subjects or cakes, given as a colour for each piece, counted by colour: "2 red cakes"."""
    return [_count_of(tr, kind, colour, colours.count(colour)) for colour in Colour if colour in colours]


def _count_of(tr: Translator, kind: Prize, colour: Colour, count: int) -> str:
    """In Czech the colour's form follows the count too."""
    adjective = {
        Colour.RED: tr.plural("red", "red", count),
        Colour.BLUE: tr.plural("blue", "blue", count),
        Colour.YELLOW: tr.plural("yellow", "yellow", count),
        Colour.PURPLE: tr.plural("purple", "purple", count),
    }[colour]
    if kind is Prize.CAKE:
        return tr.plural("{n} {colour} cake", "{n} {colour} cakes", count, colour=adjective)
    return tr.plural("{n} {colour} subject", "{n} {colour} subjects", count, colour=adjective)


def prizes_text(tr: Translator, prize: Prize, count: int) -> str:
    """So many of one reward, as the object of a sentence."""
    match prize:
        case Prize.SUBJECT:
            return tr.plural("{n} subject", "{n} subjects", count)
        case Prize.CAKE:
            return tr.plural("{n} cake", "{n} cakes", count)
        case Prize.CARD:
            return piece_object(tr, prize) if count == 1 else tr.plural("{n} card", "{n} cards", count)
    return piece_object(tr, prize) + (f" ×{count}" if count > 1 else "")


def rewards_text(tr: Translator, rewards: Rewards | None) -> str:
    """What a tile prints, as a label that cannot be taken for the pieces on it."""
    if rewards is None:
        return tr("rewards not seen")
    printed = [(prize_name(tr, prize).lower(), count) for prize, count in zip(Prize, rewards, strict=True) if count]
    icons = ", ".join(f"{count}× {name}" if count > 1 else name for name, count in printed)
    return tr("rewards: {rewards}", rewards=icons) if icons else tr("no rewards")


def answer_name(tr: Translator, answer: Answer) -> str:
    return {
        Answer.WILL_FIX: tr.within("answer", "We will fix it"),
        Answer.LET_STAND: tr.within("answer", "Let it stand"),
        Answer.CHARACTER_ALLOWS: tr.within("answer", "The character allows it"),
        Answer.CAMERA_WRONG: tr.within("answer", "The camera is wrong"),
        Answer.FOUL: tr.within("answer", "That was a foul"),
        Answer.FAIR: tr.within("answer", "That was fair"),
        Answer.MENDED: tr.within("answer", "It is put right"),
    }[answer]


_ADVICE = {
    Advice.NO_LAB: mark("No lab in view. Point the camera at the tiles."),
    Advice.OUT_OF_VIEW: mark("Part of the lab is out of view. Move the camera back, or slide the lab in."),
    Advice.NO_SPACE: mark("New tiles will soon be outside the picture. Slide the lab back toward the old edge."),
    Advice.SLIDE_LEFT: mark("New tiles will soon be out of view. Slide the lab toward the picture's left side."),
    Advice.SLIDE_RIGHT: mark("New tiles will soon be out of view. Slide the lab toward the picture's right side."),
    Advice.SLIDE_UP: mark("New tiles will soon be out of view. Slide the lab toward the picture's top."),
    Advice.SLIDE_DOWN: mark("New tiles will soon be out of view. Slide the lab toward the picture's bottom."),
    Advice.NO_COLOUR: mark("The picture has no colour. Switch a light on."),
    Advice.WRONG_COLOURS: mark(
        "The picture's colours cannot be believed: red and blue seem to be exchanged. Try another camera or app."
    ),
    Advice.SQUASHED: mark(
        "The picture seems to be squashed or stretched, so cakeref restored its shape. Check its aspect ratio."
    ),
    Advice.TOOK_LEFT_LAB: mark("There are two labs in the picture. cakeref took the one on the left."),
    Advice.TOOK_RIGHT_LAB: mark("There are two labs in the picture. cakeref took the one on the right."),
    Advice.TOOK_UPPER_LAB: mark("There are two labs in the picture. cakeref took the upper one."),
    Advice.TOOK_LOWER_LAB: mark("There are two labs in the picture. cakeref took the lower one."),
    Advice.TOO_FAR: mark("The camera is too far away. Move it closer."),
    Advice.TOO_LOW: mark("The camera is too low, so pieces hide each other. Raise it."),
    Advice.GLARE: mark("There is glare on the tiles. Move the lamp or the camera."),
    Advice.DARK: mark("The picture is too dark. Add some light."),
    Advice.BLUR: mark("The picture is blurred. Focus the camera, or wipe its lens."),
    Advice.COVERED: mark("Something covers the lab."),
}


def advice_text(tr: Translator, advice: Advice) -> str:
    return tr(_ADVICE[advice])


_NOTICES = {
    NoticeKind.STARTED: mark("The game has started."),
    NoticeKind.JOINED: mark(
        "cakeref joined a game in progress, so it does not know the cards in hand or the burnt cakes."
    ),
    NoticeKind.LOST_TRACK: mark("cakeref lost track of the game, and went on from what is on the table now."),
    NoticeKind.TAKE_BACK: mark("That was taken back."),
    NoticeKind.PUT_RIGHT: mark("The foul has been put right."),
    NoticeKind.OTHER_DIRECTION: mark(
        "You are playing in the opposite direction to the one in the house rules. cakeref follows your direction."
    ),
}


def notice_text(tr: Translator, kind: NoticeKind) -> str:
    return tr(_NOTICES[kind])


_CAUSES = {
    Cause.NO_PICTURE: mark("The camera sends no picture. Check its cable or its connection."),
    Cause.NO_LAB: mark("The lab is not in the picture. Point the camera at the tiles, and hold it steady."),
    Cause.NO_COLOUR: _ADVICE[Advice.NO_COLOUR],
    Cause.WRONG_COLOURS: _ADVICE[Advice.WRONG_COLOURS],
    Cause.COVERED: mark("Something hides part of the lab. Take it off the tiles, or move the camera higher."),
    Cause.OUT_OF_VIEW: mark("Part of the lab is outside the picture. Slide the lab back in, or move the camera back."),
    Cause.FROZEN: mark("The picture is stuck or repeats itself. Reconnect the camera, or restart its app."),
    Cause.TOO_QUICK: mark("The moves came too quickly to follow. Take your hands away for a moment after each move."),
    Cause.UNEXPLAINED: mark("cakeref could not work out which moves were made. Check that its map matches the table."),
}


def cause_text(tr: Translator, cause: Cause) -> str:
    """Why a game cannot be followed, and what to do about it."""
    return tr(_CAUSES[cause])


def gap_text(tr: Translator, gap: TrackingGap) -> str:
    span = tr("The game was not followed from {start} to {end}.", start=clock(gap.start), end=clock(gap.end))
    return f"{span} {cause_text(tr, gap.cause)}"


def ongoing_cause(verdict: Verdict) -> Cause | None:
    return next((gap.cause for gap in verdict.gaps if gap.ongoing), None)


def gap_announcement(tr: Translator, before: Verdict, now: Verdict) -> str | None:
    """What to say at the table when cakeref loses the game, or finds it again."""
    if (cause := ongoing_cause(now)) is ongoing_cause(before):
        return None
    if cause:
        return f"{tr('cakeref cannot follow the game.')} {cause_text(tr, cause)}"
    caught_up = tr("cakeref has caught up with the game.")
    return caught_up if now.trusted else f"{caught_up} {tr('It may have missed something, so check the map.')}"


def guess_text(tr: Translator) -> str:
    return tr("This turn was not seen, so its actions are a guess.")


def distrust_text(tr: Translator) -> str:
    return tr("cakeref could not follow all of this game. Turns may be missing, so count the cakes yourselves.")


def listed(tr: Translator, items: Iterable[str]) -> str:
    """Commas between the items, and "and" before the last."""
    *first, last = list(items) or [""]
    return tr("{first} and {last}", first=", ".join(first), last=last) if first else last


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def at_least(count: int, known: bool) -> str:
    """A count that cannot be known is shown as the least that it can be, or as a question."""
    return str(count) if known else f"{count}+" if count else "?"


def clock(seconds: float) -> str:
    minutes, second = divmod(max(0, int(seconds)), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"
