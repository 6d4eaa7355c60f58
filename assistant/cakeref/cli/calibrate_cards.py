"""`cakeref calibrate cards`."""

from dataclasses import replace
from itertools import count
from pathlib import Path

from cakeref.cli.calibrate import earlier_profile
from cakeref.cli.console import progress_bar, show, tell
from cakeref.deck import with_cards
from cakeref.i18n import Translator
from cakeref.presenters.card_photos import cards_in_photos
from cakeref.profile import save_profile
from cakeref.sources import source_files


def learn_cards(tr: Translator, folder: str, out: str) -> bool:
    """False if a photo was skipped. The others are still learnt."""
    profile = earlier_profile(out, [str(file) for file in source_files(folder)])
    taken = {card.name.casefold() for card in profile.deck}
    names = (tr("Character {number}", number=number) for number in count(1))
    with progress_bar(tr("Finding the cards")) as advance:
        found = cards_in_photos([Path(folder)], profile.deck, (n for n in names if n.casefold() not in taken), advance)
    for problem in found.problems:
        tell(tr.say(problem))
    if found.pictures:
        save_profile(replace(profile, deck=with_cards(profile.deck, found.pictures)), out)
        show(tr("Saved in {file}: {names}.", file=out, names=", ".join(card.name for card in found.pictures)))
    return not found.problems
