"""Refereeing a whole source without a window."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from cakeref.errors import NoLabError
from cakeref.i18n import say, tr
from cakeref.i18n.names import cause_text, distrust_text, gap_news
from cakeref.i18n.wording import Wording
from cakeref.message import Message
from cakeref.profile import Profile
from cakeref.reading import Cause
from cakeref.record import is_record
from cakeref.referee import EndedNow, HouseChanged, PlayersGiven, lab_of
from cakeref.rules import Colour, HouseRules
from cakeref.session.autosave import Keep
from cakeref.session.read_picture import table_of
from cakeref.session.session import Session
from cakeref.sources import Kind, Link, LiveSource, Source, open_source

JUDGE_A_FILE_EVERY = 60.0  # seconds of the file; each verdict weighs the last two turns again
FRAME_WAIT = 0.25  # seconds; on Windows Ctrl-C does not break a long wait


@dataclass
class Playback:
    """A video, a folder, a picture, a camera or a record, and how to judge it."""

    source: str | Path
    players: Sequence[Colour] = ()
    names: Mapping[Colour, str] = field(default_factory=dict)
    house: HouseRules | None = None
    profile: Profile | None = None
    keep: Keep | Path = Keep.NOTHING
    overwrite: bool = False
    rejudge: bool = False
    tell: Callable[[str], None] = lambda _: None  # hears at once when a live game is lost, and when it is found again
    warnings: list[str] = field(default_factory=list)
    session: Session | None = None  # set as soon as there is one, for a caller that is interrupted

    @contextmanager
    def run(self, progress: Callable[[float | None], None] = lambda _: None) -> Iterator[Session]:
        """The session at the end of the source. Raises NoLabError if no lab was ever seen."""
        with ExitStack() as stack:
            if is_record(self.source):
                session = self.session = stack.enter_context(Session.open(self.source))
                self._amend(session)
            else:
                with open_source(self.source) as source:
                    session = self.session = stack.enter_context(self._new_session(source))
                    self._watch(session, source, progress)
                    if _ended_before_it_was_seen(session):
                        session.do(EndedNow())
            self.warnings += [*session.snapshot().warnings, *self._doubts(session), *self._contradictions(session)]
            yield session

    def _doubts(self, session: Session) -> Iterator[str]:
        verdict = session.verdict
        if verdict.game is None:
            troubles = dict.fromkeys(sight.reading.trouble for sight in session.snapshot().sights)
            yield from map(cause_text, filter(None, troubles))
            if None in troubles:
                yield tr("A lab was seen, but no game in it.")
        elif not verdict.trusted:
            yield distrust_text()

    def _contradictions(self, session: Session) -> Iterator[str]:
        """Wrong colours would otherwise show only as a game that nothing explains."""
        if not self.players:
            return
        labs, words = [lab_of(sight.reading.rooms) for sight in session.snapshot().sights], Wording()
        presence = Counter(colour for lab in labs for colour in lab.colours)
        if left_out := [c for c in Colour if c not in self.players and presence[c] > len(labs) / 2]:
            yield tr("On the table, but not among the players given: {players}.", players=words.players(left_out))
        if labs and (absent := [colour for colour in self.players if not presence[colour]]):
            yield tr("Among the players given, but not on the table: {players}.", players=words.players(absent))

    def _new_session(self, source: Source) -> Session:
        return Session.new(
            source,
            keep=self.keep,
            overwrite=self.overwrite,
            house=self.house,
            players=self.players,
            names=self.names,
            profile=self.profile,
        )

    def _watch(self, session: Session, source: Source, progress: Callable[[float | None], None]) -> None:
        try:
            if isinstance(source, LiveSource):
                self._watch_live(session, source)
            else:
                session.judge_every = JUDGE_A_FILE_EVERY
                for frame in source:
                    session.feed(frame)
                    progress(source.progress)
                session.end_source()
        except KeyboardInterrupt:
            if not (source.live and session.readings):  # a camera has no end, so this is how people stop it
                raise
            self.warnings.append(tr("Interrupted."))
        self.warnings += map(say, source.warnings)
        if all(sight.reading.trouble is Cause.NO_LAB for sight in session.snapshot().sights):
            messages = {
                Kind.PICTURE: Message("{file}: no lab in this picture.", file=source.name),
                Kind.FOLDER: Message("{file}: no lab in these pictures.", file=source.name),
            }
            raise NoLabError(messages.get(source.kind, Message("{file}: no lab in this video.", file=source.name)))

    def _watch_live(self, session: Session, source: LiveSource) -> None:
        source.wait()
        last = None
        while source.link is not Link.CLOSED and not (before := session.verdict).over:
            if frame := source.newest(last, FRAME_WAIT):
                session.feed(last := frame)
            else:
                session.wait_for_frame()
            if news := gap_news(before, session.verdict):
                self.tell(news)

    def _amend(self, session: Session) -> None:
        """The record itself is only read. What is given here lasts in a copy, if one is asked for."""
        if self.rejudge:
            session.judge_again()
        if self.players:
            session.do(PlayersGiven(tuple(self.players)))
        if self.house:
            session.do(HouseChanged(self.house))
        if self.names:
            session.set_names({**session.snapshot().names, **self.names})
        if self.profile:
            self.warnings.append(tr("A record holds readings that are already made, so the profile was not used."))
        if isinstance(self.keep, Path):
            session.save_as(self.keep, self.overwrite)


def _ended_before_it_was_seen(session: Session) -> bool:
    """The referee declares only an ending that it saw happen, but a clear picture of a finished game has a winner."""
    verdict, sight = session.verdict, session.snapshot().sight
    return bool(not verdict.over and verdict.game and verdict.game.over and sight and table_of(sight).game_over)
