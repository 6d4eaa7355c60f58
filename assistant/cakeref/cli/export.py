"""`cakeref export`."""

from cakeref.cli.console import progress_bar, show
from cakeref.errors import CakerefError
from cakeref.i18n import Translator
from cakeref.message import Message
from cakeref.session import Session


def export_record(tr: Translator, record: str, folder: str) -> None:
    with Session.open(record) as session, progress_bar(folder) as progress:
        count = session.export(folder, progress)
    if not count:
        raise CakerefError(Message("{file}: the record has no pictures of a game.", file=record))
    show(
        tr.plural(
            "Saved {n} labelled picture in {folder}.", "Saved {n} labelled pictures in {folder}.", count, folder=folder
        )
    )
