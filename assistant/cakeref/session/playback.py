"""Refereeing a whole source without a window."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from cakeref.errors import NoLabError
from cakeref.message import Message
from cakeref.outputs import claim
from cakeref.profile import Profile
from cakeref.reading import Cause
from cakeref.referee import EndedNow, HouseChanged, PlayersGiven, Verdict
from cakeref.rules import Colour, HouseRules
from cakeref.session.autosave import Keep
from cakeref.session.session import Session
from cakeref.session.single_picture import PicturedGame
from cakeref.sources import PHONE, ConnectionState, LiveSource, PhoneFeed, Source, SourceKind, open_source, source_files
from cakeref.storage import is_archive, is_record

JUDGE_A_FILE_EVERY = 60.0  # seconds of the file; each verdict weighs the last two turns again
FRAME_WAIT = 0.25  # seconds; on Windows Ctrl-C does not break a long wait


@dataclass
class Playback:
    """A video, a folder, a picture, a camera, a phone or a record, and how to judge it."""

    source: str | Path | PhoneFeed
    players: Sequence[Colour] = ()
    names: Mapping[Colour, str] = field(default_factory=dict)
    house: HouseRules | None = None
    profile: Profile | None = None
    keep: Keep | Path = Keep.NOTHING
    overwrite: bool = False
    rejudge: bool = False
    film: bool = False  # a live game
    on_verdict: Callable[[Verdict, Verdict], None] = lambda before, now: None  # called while a live game is watched
    # Runs the session in place of this class, for people who take part. It returns whether the source has ended.
    attend: Callable[[Session, Source | None], bool] | None = None
    warnings: list[str] = field(default_factory=list)
    session: Session | None = None  # set as soon as there is one, for a caller that is interrupted

    @property
    def name(self) -> str:
        return PHONE if isinstance(self.source, PhoneFeed) else str(self.source)

    def claim_outputs(self, record: Path | None, report: Path | None, inputs: Iterable[str | Path | None]) -> None:
        """Refuses outputs that would replace the source, other `inputs` or each other, and keeps what they need."""
        inputs = [*source_files(self.name), *inputs] if record or report else []
        if record:
            claim(record, inputs, as_record=True)
        if report:
            claim(report, [*inputs, record])
        self.keep = record or (Keep.TEMPORARY if report or self.attend else Keep.NOTHING)

    @contextmanager
    def run(self, progress: Callable[[float | None], None] = lambda _: None) -> Iterator[Session]:
        """The session at the end of the source. Raises NoLabError if no lab was ever seen."""
        with ExitStack() as stack:
            if not isinstance(self.source, PhoneFeed) and (is_record(self.source) or is_archive(self.source)):
                session = self.session = stack.enter_context(Session.open(self.source))
                self._amend(session)
                if self.attend:
                    self.attend(session, None)
            else:
                with open_source(self.source) as source:
                    session = self.session = stack.enter_context(self._new_session(source))
                    session.filming.switch(self.film and source.live)
                    self._watch(session, source, progress)
                    if _ended_before_it_was_seen(session):
                        session.editor.do(EndedNow())
            yield session

    def _new_session(self, source: Source) -> Session:
        evening = self.attend and source.live and self.keep is Keep.TEMPORARY  # It is kept as the window would keep it.
        return Session.new(
            source,
            keep=Keep.LIBRARY if evening else self.keep,
            overwrite=self.overwrite,
            house=self.house,
            players=self.players,
            names=self.names,
            profile=self.profile,
        )

    def _watch(self, session: Session, source: Source, progress: Callable[[float | None], None]) -> None:
        ended = True
        try:
            if self.attend:
                ended = self.attend(session, source)
            elif isinstance(source, LiveSource):
                self._watch_live(session, source)
            else:
                session.feeder.judge_every = JUDGE_A_FILE_EVERY
                for frame in source:
                    session.feeder.feed(frame)
                    progress(source.progress)
                session.feeder.end_source(source)
        except KeyboardInterrupt:
            if not (source.live and session.readings):  # a camera has no end, so this is how people stop it
                raise
            self.warnings.append(Message("Interrupted."))
        self.warnings += source.warnings
        if ended and all(one.reading.trouble is Cause.NO_LAB for one in session.snapshot().observations):
            messages = {
                SourceKind.PICTURE: Message("{file}: no lab in this picture.", file=source.name),
                SourceKind.FOLDER: Message("{file}: no lab in these pictures.", file=source.name),
            }
            raise NoLabError(messages.get(source.kind, Message("{file}: no lab in this video.", file=source.name)))

    def _watch_live(self, session: Session, source: LiveSource) -> None:
        source.wait()
        last = None
        while source.connection is not ConnectionState.CLOSED and not (before := session.verdict).over:
            if frame := source.newest(last, FRAME_WAIT):
                session.feeder.feed(last := frame)
            else:
                session.feeder.note_no_frame()
            self.on_verdict(before, session.verdict)

    def _amend(self, session: Session) -> None:
        """The record itself is only read. What is given here lasts in a copy, if one is asked for."""
        if self.rejudge:
            session.editor.judge_again()
        if self.players:
            session.editor.do(PlayersGiven(tuple(self.players)))
        if self.house:
            session.editor.do(HouseChanged(self.house))
        if self.names:
            session.editor.set_names({**session.snapshot().names, **self.names})
        if self.profile:
            self.warnings.append(
                Message("The profile was not used, because the pictures in a record have been read already.")
            )
        if isinstance(self.keep, Path):
            session.save_as(self.keep, self.overwrite)


def _ended_before_it_was_seen(session: Session) -> bool:
    """The referee declares only an ending that it saw happen, but a clear picture of a finished game has a winner."""
    verdict = session.verdict
    if verdict.over or not (verdict.game and verdict.game.over):
        return False
    observation = session.snapshot().observation
    return observation is not None and PicturedGame.of(observation.reading).over
