"""Refereeing a whole source without a window."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from cakeref.errors import NoLabError
from cakeref.i18n import say, tr
from cakeref.i18n.wording import Wording
from cakeref.record import is_record
from cakeref.referee import EndedNow, HouseChanged, PlayersGiven
from cakeref.rules import Colour, HouseRules
from cakeref.session.autosave import Keep
from cakeref.session.session import Session
from cakeref.sources import Kind, LiveSource, Source, open_source
from cakeref_calibration.message import Message
from cakeref_calibration.profile import Profile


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
    warnings: list[str] = field(default_factory=list)
    session: Session | None = None  # set as soon as there is one, for a caller that is interrupted

    @contextmanager
    def run(self, progress: Callable[[float | None], None] = lambda _: None) -> Iterator[Session]:
        """The session at the end of the source. Raises NoLabError if no lab was ever seen."""
        with ExitStack() as stack:
            if is_record(self.source):
                session = self.session = stack.enter_context(Session.open(self.source))
                self._judge_again(session)
            else:
                with open_source(self.source) as source:
                    session = self.session = stack.enter_context(self._new_session(source))
                    self._watch(session, source, progress)
                    if not session.verdict.over and session.verdict.game and session.verdict.game.over:
                        session.do(EndedNow())  # it had ended before the first picture, and no new game followed
            if session.verdict.game is None:
                self.warnings.append(tr("A lab was seen, but no game in it."))
            self.warnings += self._contradictions(session)
            yield session

    def _contradictions(self, session: Session) -> Iterator[str]:
        """Wrong colours would otherwise show only as a game that nothing explains."""
        if not self.players:
            return
        snapshot, words = session.snapshot(), Wording()
        games = [game for game in (snapshot.as_seen, *(moment.game for moment in snapshot.moments)) if game]
        presence = Counter(colour for game in games for colour in game.lab.colours)
        if left_out := [c for c in Colour if c not in self.players and presence[c] > len(games) / 2]:
            yield tr("On the table, but not among the players given: {players}.", players=words.players(left_out))
        if games and (absent := [colour for colour in self.players if not presence[colour]]):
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
        if isinstance(source, LiveSource):
            source.wait()
        try:
            for frame in source:
                session.feed(frame)
                progress(source.progress)
                if source.live and session.verdict.over:
                    break
            session.flush()
        except KeyboardInterrupt:
            if not (source.live and session.readings):  # a camera has no end, so this is how people stop it
                raise
            self.warnings.append(tr("Interrupted."))
        self.warnings += map(say, source.warnings)
        if not session.readings:
            messages = {
                Kind.PICTURE: Message("{file}: no lab in this picture.", file=source.name),
                Kind.FOLDER: Message("{file}: no lab in these pictures.", file=source.name),
            }
            raise NoLabError(messages.get(source.kind, Message("{file}: no lab in this video.", file=source.name)))

    def _judge_again(self, session: Session) -> None:
        """The record itself is only read. What is given here lasts in a copy, if one is asked for."""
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
