"""`cakeref calibrate cards`."""

from dataclasses import replace
from pathlib import Path

from cakeref.cli.calibrate import earlier_profile
from cakeref.cli.console import progress_bar, show, tell
from cakeref.deck import with_cards
from cakeref.i18n import Translator
from cakeref.presenters.card_photos import cards_in_photos
from cakeref.presenters.deck_draft import numbered_names
from cakeref.profile import save_profile
from cakeref.sources import source_files


def learn_cards(tr: Translator, folder: str, out: str) -> bool:
    """False if a photo was skipped. The others are still learnt."""
    profile = earlier_profile(out, [str(file) for file in source_files(folder)])
    taken = {card.name.casefold() for card in profile.deck}
    names = (name for name in numbered_names(tr) if name.casefold() not in taken)
    with progress_bar(tr("Finding the cards")) as advance:
        found = cards_in_photos([Path(folder)], profile.deck, names, advance)
    for problem in found.problems:
        tell(tr.say(problem))
    if found.pictures:
        save_profile(replace(profile, deck=with_cards(profile.deck, found.pictures)), out)
        show(tr("Saved in {file}: {names}.", file=out, names=", ".join(card.name for card in found.pictures)))
    return not found.problems
