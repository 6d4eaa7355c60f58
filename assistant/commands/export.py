"""`cakeref export`."""

from assistant.commands.console import progress_bar, show
from assistant.errors import CakerefError
from assistant.session import Session
from assistant.words import tr, trn


def export_record(record: str, folder: str) -> None:
    with Session.open(record) as session, progress_bar(folder) as progress:
        count = session.export(folder, progress)
    if not count:
        raise CakerefError(tr("{file}: the record has no pictures of a game.", file=record))
    show(
        trn("Saved {n} labelled picture in {folder}.", "Saved {n} labelled pictures in {folder}.", count, folder=folder)
    )
