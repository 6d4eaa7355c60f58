"""What the game's parts are called, and the short things that the referee says."""

from collections.abc import Iterable

from cakeref.i18n.catalogue import mark, tr, trc, trn
from cakeref.reading import Cause
from cakeref.referee import Answer, Gap, News, Verdict
from cakeref.rules import Card, Colour, Phase, Prize, Rewards, Token
from cakeref.vision.sight import Advice


def colour_name(colour: Colour) -> str:
    """As the name of a player."""
    return {
        Colour.RED: trc("player", "Red"),
        Colour.BLUE: trc("player", "Blue"),
        Colour.YELLOW: trc("player", "Yellow"),
        Colour.PURPLE: trc("player", "Purple"),
    }[colour]


def token_name(token: Token) -> str:
    return {
        Token.TURRET: trc("token", "Turret"),
        Token.CUBE: trc("token", "Cube"),
        Token.ORANGE_PORTAL: trc("token", "Orange portal"),
        Token.BLUE_PORTAL: trc("token", "Blue portal"),
        Token.GLADOS: "GLaDOS",
    }[token]


def card_name(card: Card) -> str:
    return {
        Card.TURRET: trc("card", "Turret"),
        Card.CAKE: trc("card", "Cake"),
        Card.FUNNEL: trc("card", "Funnel"),
        Card.GEL: trc("card", "Gel"),
        Card.CUBE: trc("card", "Cube"),
        Card.INCINERATOR: trc("card", "Incinerator"),
        Card.PLATE: trc("card", "Plate"),
        Card.REDIRECTION: trc("card", "Redirection"),
        Card.PORTALS: trc("card", "Portal gun"),
    }[card]


_CARD_HELP = {
    Card.TURRET: mark("Put the turret on the new edge or, if it is in the lab, move it to an adjacent room."),
    Card.CAKE: mark("Put one of your cakes on the new edge."),
    Card.FUNNEL: mark("Any number of your subjects in one row each go one room toward the old edge."),
    Card.GEL: mark("All subjects in one room, of every colour, go to one adjacent room."),
    Card.CUBE: mark("Put the cube in any room."),
    Card.INCINERATOR: mark("Burn one cake of a player who has more cakes in the lab than you."),
    Card.PLATE: mark("One subject of any colour goes to an adjacent room."),
    Card.REDIRECTION: mark("Destroy one subject, the turret or the cube, anywhere."),
    Card.PORTALS: mark("Put the portals in two different rooms, neither on the old edge."),
}


def card_help(card: Card) -> str:
    return tr(_CARD_HELP[card])


def phase_name(phase: Phase) -> str:
    return {
        Phase.CARDS: trc("phase", "Cards"),
        Phase.MOVE: trc("phase", "Move"),
        Phase.ACTIVATE: trc("phase", "Activate"),
        Phase.RECYCLE: trc("phase", "Recycle"),
    }[phase]


def prize_name(prize: Prize) -> str:
    return {
        Prize.SUBJECT: trc("reward", "Subject"),
        Prize.CARD: trc("reward", "Card"),
        Prize.CAKE: trc("reward", "Cake"),
        Prize.TURRET: trc("reward", "Turret"),
        Prize.CUBE: trc("reward", "Cube"),
    }[prize]


def piece_name(piece: str | None, colour: Colour | None = None) -> str:
    """A piece as the subject of a sentence: "a red cake"."""
    if colour and piece in ("subject", "cake"):
        adjective = colour_name(colour).lower()
        return (
            tr("a {colour} cake", colour=adjective) if piece == "cake" else tr("a {colour} subject", colour=adjective)
        )
    return {
        "subject": trc("subject", "a subject"),
        "cake": trc("subject", "a cake"),
        "card": trc("subject", "a card"),
        Token.TURRET: trc("subject", "the turret"),
        Token.CUBE: trc("subject", "the cube"),
        Token.ORANGE_PORTAL: trc("subject", "the orange portal"),
        Token.BLUE_PORTAL: trc("subject", "the blue portal"),
        Token.GLADOS: "GLaDOS",
    }.get(piece or "", trc("subject", "a piece"))


def piece_object(piece: str | None, colour: Colour | None = None) -> str:
    """A piece as the object of a sentence. In Czech only the feminine ones change."""
    return {
        "card": trc("object", "a card"),
        Token.TURRET: trc("object", "the turret"),
        Token.CUBE: trc("object", "the cube"),
        None: trc("object", "a piece"),
    }.get(piece) or piece_name(piece, colour)


def prizes_text(prize: Prize, count: int) -> str:
    """So many of one reward, as the object of a sentence."""
    match prize:
        case Prize.SUBJECT:
            return trn("{n} subject", "{n} subjects", count)
        case Prize.CAKE:
            return trn("{n} cake", "{n} cakes", count)
        case Prize.CARD:
            return piece_object(prize) if count == 1 else trn("{n} card", "{n} cards", count)
    return piece_object(prize) + (f" ×{count}" if count > 1 else "")


def rewards_text(rewards: Rewards | None) -> str:
    """What a tile prints, as a label."""
    if rewards is None:
        return tr("rewards not seen")
    printed = [(prize_name(prize).lower(), count) for prize, count in zip(Prize, rewards, strict=True) if count]
    return ", ".join(f"{count}× {name}" if count > 1 else name for name, count in printed) or tr("no rewards")


def answer_name(answer: Answer) -> str:
    return {
        Answer.WILL_FIX: trc("answer", "We will fix it"),
        Answer.LET_STAND: trc("answer", "Let it stand"),
        Answer.CHARACTER_ALLOWS: trc("answer", "The character allows it"),
        Answer.CAMERA_WRONG: trc("answer", "The camera is wrong"),
    }[answer]


_ADVICE = {
    Advice.NO_LAB: mark("No lab in view. Point the camera at the tiles."),
    Advice.OUT_OF_VIEW: mark("Part of the lab is out of view. Move the camera back, or slide the lab in."),
    Advice.NO_SPACE: mark("The lab is about to crawl out of the picture. Slide it back toward the old edge."),
    Advice.SLIDE_LEFT: mark(
        "The lab is about to crawl out of the picture. Slide it to the left, as the picture shows it."
    ),
    Advice.SLIDE_RIGHT: mark(
        "The lab is about to crawl out of the picture. Slide it to the right, as the picture shows it."
    ),
    Advice.SLIDE_UP: mark("The lab is about to crawl out of the picture. Slide it up, as the picture shows it."),
    Advice.SLIDE_DOWN: mark("The lab is about to crawl out of the picture. Slide it down, as the picture shows it."),
    Advice.NO_COLOUR: mark("The picture has no colour. Switch a light on."),
    Advice.TOO_FAR: mark("The camera is too far away. Move it closer."),
    Advice.TOO_LOW: mark("The camera is too low, so pieces hide each other. Raise it."),
    Advice.GLARE: mark("There is glare on the tiles. Move the lamp or the camera."),
    Advice.DARK: mark("The picture is too dark. Add some light."),
    Advice.BLUR: mark("The picture is blurred. Focus the camera, or wipe its lens."),
    Advice.COVERED: mark("Something covers the lab."),
}


def advice_text(advice: Advice) -> str:
    return tr(_ADVICE[advice])


_NEWS = {
    News.STARTED: mark("The game has started."),
    News.JOINED: mark("Joined a game in progress. Cards in hand and burnt cakes are not known."),
    News.LOST_TRACK: mark("Lost track of the game, and went on from the table as it stands."),
    News.TAKE_BACK: mark("That was taken back."),
    News.PUT_RIGHT: mark("The foul has been put right."),
    News.OTHER_DIRECTION: mark(
        "This table plays in the other direction than the house rules say. cakeref follows the table."
    ),
}


def news_text(news: News) -> str:
    return tr(_NEWS[news])


_CAUSES = {
    Cause.NO_PICTURE: mark("The camera sends no picture. Check its cable or its connection."),
    Cause.NO_LAB: mark("The lab is not in the picture. Point the camera at the tiles, and hold it steady."),
    Cause.NO_COLOUR: _ADVICE[Advice.NO_COLOUR],
    Cause.COVERED: mark("Something hides part of the lab. Take it off the tiles, or move the camera higher."),
    Cause.OUT_OF_VIEW: mark("Part of the lab is outside the picture. Slide the lab back in, or move the camera back."),
    Cause.FROZEN: mark("The picture is stuck or repeats itself. Reconnect the camera, or restart its app."),
    Cause.TOO_QUICK: mark("The moves came too quickly to follow. Take your hands away for a moment after each move."),
    Cause.UNEXPLAINED: mark("cakeref could not work out which moves were made. Check that its map matches the table."),
}


def cause_text(cause: Cause) -> str:
    """Why a game cannot be followed, and what to do about it."""
    return tr(_CAUSES[cause])


def gap_text(gap: Gap) -> str:
    span = tr("The game was not followed from {start} to {end}.", start=clock(gap.start), end=clock(gap.end))
    return f"{span} {cause_text(gap.cause)}"


def ongoing_cause(verdict: Verdict) -> Cause | None:
    return next((gap.cause for gap in verdict.gaps if gap.ongoing), None)


def gap_news(before: Verdict, now: Verdict) -> str | None:
    """What to say at the table when cakeref loses the game, or finds it again."""
    if (cause := ongoing_cause(now)) is ongoing_cause(before):
        return None
    if cause:
        return f"{tr('cakeref cannot follow the game.')} {cause_text(cause)}"
    caught_up = tr("cakeref has caught up with the game.")
    return caught_up if now.trusted else f"{caught_up} {tr('It may have missed something, so check the map.')}"


def guess_text() -> str:
    return tr("This turn was not seen, so its actions are a guess.")


def distrust_text() -> str:
    return tr("cakeref could not follow all of this game. Turns may be missing, so count the cakes yourselves.")


def listed(items: Iterable[str]) -> str:
    """Commas between the items, and "and" before the last."""
    *first, last = list(items) or [""]
    return tr("{first} and {last}", first=", ".join(first), last=last) if first else last


def clock(seconds: float) -> str:
    minutes, second = divmod(max(0, int(seconds)), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"
