"""Sentences about one game, with its players' names and its rooms' names in them."""

from cakeref.i18n.hint_wording import HintWording
from cakeref.i18n.result_wording import ResultWording
from cakeref.i18n.ruling_wording import RulingWording


class Wording(RulingWording, ResultWording, HintWording):
    """The sentences about rooms, actions, turns, rulings, hints and the result, each kind from its own module."""
