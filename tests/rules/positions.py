"""Small positions for tests, written in letters."""

from cakeref.rules import Cell, Colour, Game, HouseRules, Player, Rewards, Room, Token

RED, BLUE, YELLOW, PURPLE = Colour
COLOURS = {colour[0]: colour for colour in Colour}
TOKENS = dict(zip("T#()G", Token, strict=True))


def room(letters, rewards=None):
    """Capitals are subjects and small letters cakes; T is the turret, # the cube, ( and ) the portals, G GLaDOS."""
    subjects = sorted(COLOURS[letter.lower()] for letter in letters if letter in "RBYP")
    cakes = sorted(COLOURS[letter] for letter in letters if letter in COLOURS)
    tokens = frozenset(TOKENS[letter] for letter in letters if letter in TOKENS)
    return Room(tuple(subjects), tuple(cakes), tokens, rewards)


def cell(name):
    """Row and x in one number: 13 is row 1, x 3, and 4 is row 0, x 4."""
    return Cell(*divmod(name, 10))


def position(rooms, cards=0, face=Rewards(), character=None, **house):  # noqa: B008
    """Red to play against blue on the start's tiles, which all print `face`."""
    game = Game.start([RED, BLUE], [face] * 15, HouseRules(**house))
    lab = game.lab.with_rooms({at: room("", face) for at in game.lab})
    lab = lab.with_rooms({cell(name): room(letters, face) for name, letters in rooms.items()})
    return game.but(lab=lab, players=(Player(RED, cards), Player(BLUE)), character=character)


def broken(game, action):
    return [str(foul.rule) for foul in action.fouls(game)]


def holds(game, name, letters):
    return game.lab[cell(name)][:3] == room(letters)[:3]
