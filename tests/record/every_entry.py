"""One of everything that a record can hold. The files `version-N.cakeref` hold these, and are never rewritten."""

from dataclasses import replace

from cakeref import referee, rules
from cakeref.reading import Cause, Doubt, Piece, Reading, RoomReading, TopCard
from cakeref.rules import Cell, Colour, Phase, Prize, Rewards, Token
from cakeref.vision import Advice, DetectedPiece, Observation
from cakeref_calibration.view import View

RED, BLUE = Colour.RED, Colour.BLUE
HERE, THERE = Cell(1, -3), Cell(0, -2)

ROOM = RoomReading(
    cell=HERE,
    subjects={RED: 2},
    cakes={BLUE: 1},
    tokens=frozenset({Token.CUBE, Token.BLUE_PORTAL}),
    rewards=Rewards(1, 2, 3, 4, 5),
    rewards_sure=False,
    sure=False,
    doubts=(Doubt(Piece("cake", BLUE), Piece(Token.TURRET), 0.25), Doubt(None, Piece("subject"), 0.5)),
    in_view=False,
    covered=True,
)
OBSERVATION = Observation(
    Reading((ROOM, RoomReading(THERE), RoomReading(Cell(2, -2), rewards=Rewards())), 1.5, after_gap=True),
    View((20.0, 0.1, 90.0, 0.2, 21.0, 30.0, 0.001, 0.002, 1.0), (64, 36), -0.1),
    (DetectedPiece(Piece("subject", RED), HERE, (10.5, 20.25), 0.9, (0.5, 0.6, 0.4)),),
    (Advice.GLARE,),
)
CHARACTER = rules.Character(
    name="Wheatley",
    move_all=True,
    fewest_movers=2,
    most_movers=3,
    move_distance=2,
    cakes_per_subject=0,
    bonus_for=rules.BonusFor.ANY,
    tie_goes_to=rules.TieGoesTo.ALL_TIED,
    rewards_added=(Prize.CARD,),
    rewards_withheld=(Prize.CUBE,),
    cake_reward_needs=3,
    turret_harmless=True,
    cube_harmless=True,
    phase_order=(Phase.MOVE, Phase.CARDS, Phase.ACTIVATE, Phase.RECYCLE),
    win_with_cakes=6,
    win_with_subjects=7,
)
HOUSE = rules.HouseRules(right_to_left=True, move_some=False, use_characters=True, characters=(CHARACTER,))
ACTIONS = (
    rules.PlayTurret(HERE),
    rules.PlayCake(HERE),
    rules.PlayCube(HERE),
    rules.PlayGel(HERE, THERE, (RED,)),
    rules.PlayPlate(HERE, THERE, BLUE, (RED,)),
    rules.PlayFunnel((HERE, HERE), ((HERE, RED),)),
    rules.PlayIncinerator(HERE, BLUE),
    rules.PlayRedirection(HERE, "cube"),
    rules.FirePortals(HERE, THERE),
    rules.Move(HERE, THERE, 2, (BLUE,)),
    rules.TakeBonus(HERE),
    rules.Activate(HERE),
    rules.TakeReward(RED, Prize.CAKE, THERE),
    rules.Recycle(THERE, Rewards(1, 2, 3, 4, 5)),
    rules.Pass(),
)
ENTRIES = (
    OBSERVATION,
    referee.Answered("ruling", referee.Answer.LET_STAND),
    referee.NoCardPlayed(0, 1),
    referee.CharacterNamed("Wheatley", 0),
    referee.RoomCorrected(HERE, {RED: 1}, {BLUE: 2}, frozenset({Token.TURRET}), 0, False),
    referee.RewardsCorrected(HERE, Rewards(1, 2, 3, 4, 5), 0),
    referee.PortalsCorrected(HERE, None, 0),
    referee.TurnCorrected(BLUE, Phase.ACTIVATE, 0),
    referee.CountsCorrected(RED, 2, 3, 0),
    referee.PlayersGiven((BLUE, RED)),
    referee.HouseChanged(HOUSE),
    referee.PositionSet((RED, BLUE), (ROOM,), 2.5),
    *(referee.Played.of(action, 3.5) for action in ACTIONS),
    referee.Paused(),
    referee.Resumed(),
    referee.EndedNow(),
    referee.NotOverYet(),
)

# Since format 2
PARTIAL = Reading((replace(ROOM, seen=0.5),), 4.5, hidden=frozenset({THERE}), trouble=Cause.NO_COLOUR)
PILE = replace(PARTIAL, pile=TopCard("Bird", ("Bird", "Wheatley"), 1.0, 2.0, 4.0))
OWN_HOUSE = replace(HOUSE, characters=(rules.Character("Greg", text="Say <b>it</b>.", judged_by_players=True),))
ENTRIES_2 = (
    *ENTRIES,
    referee.HouseChanged(OWN_HOUSE),
    *(replace(OBSERVATION, reading=reading) for reading in (PARTIAL, PILE)),
    referee.SourceEnded(),
    *(referee.Answered("ruling", referee.Answer(answer)) for answer in ("foul", "fair", "mended")),
    referee.FoulCalled(referee.TurnPlace(0, 1), RED, rules.Rule.SECOND_MOVE, (HERE, THERE)),
    referee.FoulCalled(None, BLUE, rules.Rule.MOVE_MISSING),
    referee.TurnEntered(referee.TurnPlace(0, 1), BLUE, tuple(map(referee.Played.of, ACTIONS))),
)
GAME = rules.Game(
    lab=rules.Lab(
        {HERE: rules.Room.of({RED: 2}, {BLUE: 1}, [Token.CUBE], Rewards(1, 2, 3, 4, 5)), THERE: rules.Room()}
    ),
    players=(rules.Player(BLUE, 1, 2, 3, False), rules.Player(RED)),
    turn=RED,
    house=HOUSE,
    character=CHARACTER,
    done=frozenset({Phase.MOVE, Phase.CARDS}),
    bonus_due=True,
    activated=HERE,
    owed=(rules.Due(BLUE, Prize.CAKE),),
    play_on=True,
)
FOUL = rules.Foul(rules.Rule.PIECE_MOVED, (HERE, THERE), BLUE, "cake")
QUERIES = "unclear-table", "unknown-rewards", "character", "unseen-portals", "unseen-play", "unexplained"
NOTICE_KINDS = "started", "joined", "lost-track", "take-back", "put-right", "other-direction"
CAUSES = "no-picture", "no-lab", "no-colour", "covered", "out-of-view", "frozen", "too-quick", "unexplained"
TURN = referee.Turn(
    number=1,
    player=BLUE,
    time=4.5,
    steps=(
        referee.Step(ACTIONS[0], 0, 1.5, GAME, "Wheatley"),
        *(referee.Step(action, None, 3.5) for action in ACTIONS[1:]),
    ),
    activated=HERE,
    majority=RED,
    game=GAME,
    rulings=(
        referee.Ruling("ruling", BLUE, FOUL, None, (THERE,), 4.5, 0, 1, referee.Answer.LET_STAND, RED),
        *(
            referee.Ruling(question, RED, None, referee.QuestionKind(question), (), 4.5, None, None)
            for question in QUERIES
        ),
    ),
    before=0,
    first_reading=1,
    last_reading=1,
    guessed=True,
    new_character=True,
    character_question=referee.CharacterQuestion(None),
    place=referee.TurnPlace(0, 1),
    start=GAME,
    entered=True,
)
VERDICT = referee.Verdict(
    stage=referee.Stage.PLAYING,
    game=GAME,
    start=rules.Game.start([RED, BLUE], house=HOUSE),
    turns=(TURN,),
    current=replace(TURN, number=2, steps=(), rulings=(), guessed=False),
    notices=tuple(referee.Notice(referee.NoticeKind(kind), 1.5, 0, FOUL, RED) for kind in NOTICE_KINDS),
    turn_known=True,
    character_question=referee.CharacterQuestion(1, ("Bird",)),
    paused=True,
    trusted=False,
    gaps=tuple(referee.TrackingGap(1.5, 4.5, Cause(cause), cause == "frozen") for cause in CAUSES),
    may_be_over=True,
    look_again_at=9.5,
    first_reading=0,
    other_games=2,
    unmatched_answers=(referee.Answered("0:move-not-adjacent:red:subject", referee.Answer.WILL_FIX),),
)
