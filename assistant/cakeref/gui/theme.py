"""The window's colours, light and dark, and the style sheet made from them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from string import Template

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from cakeref.rules.parts import Colour

BASE_PIXELS = 14
USUAL_WINDOW = 1366, 680  # Sizes are given for a window that fills a small laptop's screen.
# Blue is light and purple dark, because their hues look alike to people with deuteranopia.
_PLAYERS = {Colour.RED: "#d9363c", Colour.BLUE: "#52aefa", Colour.YELLOW: "#f7c51e", Colour.PURPLE: "#8438c4"}


@dataclass(frozen=True)
class Theme:
    window: QColor
    card: QColor
    raised: QColor
    line: QColor
    text: QColor
    muted: QColor
    accent: QColor
    on_accent: QColor
    warning: QColor
    danger: QColor
    tile: QColor

    @staticmethod
    def player(colour: Colour) -> QColor:
        return QColor(_PLAYERS[colour])

    @staticmethod
    def on_player(colour: Colour) -> QColor:
        """The ink that can be read on a player's colour."""
        return QColor("#14171c" if colour in (Colour.YELLOW, Colour.BLUE) else "#ffffff")


def _theme(names: str) -> Theme:
    return Theme(*map(QColor, names.split()))


LIGHT = _theme("#eef0f4 #ffffff #e7eaf0 #d0d5de #171b22 #5b6472 #0b7a75 #ffffff #a85b00 #c4262e #f1f1f0")
DARK = _theme("#111418 #1b1f26 #2a303a #39414e #eef1f5 #9ba5b4 #3cc8bc #06211f #ffb547 #ff7076 #2e3136")
ON_PICTURE = _theme("#0c0e11 #0c0e11 #2a303a #8b94a3 #ffffff #e4e8ee #3df0dc #06211f #ffb547 #ff5a64 #2e3136")
TRIAL = QColor("#2c3fb0")
_current = LIGHT

_SHEET = Template("""
QMainWindow, QDialog { background: $window; }
QToolTip { background: $card; color: $text; border: 1px solid $line; padding: 4px; }
QMenuBar { background: $window; font-size: 13px; }
QMenuBar::item { padding: 3px 10px; background: transparent; border-radius: 4px; }
QMenuBar::item:selected { background: $raised; }
QMenu { background: $card; border: 1px solid $line; padding: 4px; }
QMenu::item { padding: 5px 22px 5px 14px; border-radius: 4px; }
QMenu::item:selected { background: $raised; color: $text; }
QMenu::item:disabled { color: $faint; }
QMenu::separator { height: 1px; background: $line; margin: 4px 8px; }
QLabel[role="display"] { font-size: 38px; font-weight: 700; }
QLabel[role="title"] { font-size: 24px; font-weight: 700; }
QLabel[role="heading"] { font-size: 17px; font-weight: 700; }
QLabel[role="strong"] { font-weight: 700; }
QLabel[role="lead"] { font-size: 16px; }
QLabel[role="muted"] { color: $muted; }
QLabel[role="caption"] { color: $muted; font-size: 12px; font-weight: 700; }
QLabel[role="small"] { color: $muted; font-size: 12px; }
QLabel[role="warning"] { color: $warning; }
QLabel[role="danger"] { color: $danger; }
QFrame[role="card"] { background: $card; border: 1px solid $line; border-radius: 10px; }
QFrame[tone] { border-radius: 10px; }
QFrame[tone="foul"] { background: #b71f27; }
QFrame[tone="question"], QFrame[tone="lost"] { background: #ffc14d; }
QFrame[tone="past"] { background: #454e5e; }
QFrame[tone="entering"] { background: #0b6b67; }
QFrame[tone="trial"] { background: $trial; }
QFrame[tone="foul"] QLabel, QFrame[tone="past"] QLabel, QFrame[tone="entering"] QLabel, QFrame[tone="trial"] QLabel {
    color: #ffffff; }
QFrame[tone="question"] QLabel, QFrame[tone="lost"] QLabel { color: #201a00; }
QLabel[role="headline"] { font-weight: 700; }
QFrame[role="question"] { background: $warning_wash; border: 2px solid $warning; border-radius: 10px; }
QFrame[role="winner"] { background: $accent_wash; border: 2px solid $accent; border-radius: 10px; }
QFrame[role="notice"] { background: $accent_wash; border: 1px solid $accent; border-radius: 8px; }
QFrame[role="trouble"] { background: $warning_wash; border: 1px solid $warning; border-radius: 8px; }
QFrame[role="chosen"] { background: $accent_wash; border-radius: 8px; }
QPushButton { background: $card; border: 1px solid $line; border-radius: 8px; padding: 6px 13px; outline: 0; }
QPushButton:hover { background: $raised; }
QPushButton:checked { background: $accent_wash; border-color: $accent; }
QPushButton:focus { border: 3px solid $text; padding: 4px 11px; }
QPushButton:disabled { color: $faint; }
QPushButton::menu-indicator { width: 0; }
QPushButton[role="primary"], QPushButton[role="hero"] {
    background: $accent; border-color: $accent; color: $on_accent; font-weight: 700; }
QPushButton[role="hero"] { font-size: 18px; padding: 10px 26px; }
QPushButton[role="primary"]:hover, QPushButton[role="hero"]:hover { background: $accent_hover; }
QPushButton[role="primary"]:focus, QPushButton[role="hero"]:focus { border-color: $text; }
QPushButton[role="hero"]:focus { padding: 8px 24px; }
QPushButton[role="primary"]:disabled, QPushButton[role="hero"]:disabled {
    background: $raised; border-color: $line; color: $faint; }
QPushButton[role="chip"], QPushButton[role="tool"] { padding: 3px 9px; font-size: 13px; }
QPushButton[role="chip"]:focus, QPushButton[role="tool"]:focus { padding: 1px 7px; }
QPushButton[role="tool"] { min-height: 22px; }
QPushButton[role="offer"], QPushButton[role="open-foul"], QPushButton[role="open-question"], QPushButton[role="phase"] {
    border: 3px solid transparent; padding: 3px 12px; }
QPushButton[role="offer"]:checked { font-weight: 700; }
QPushButton[role="open-foul"] { background: #b71f27; color: #ffffff; border-color: #ffffff; }
QPushButton[role="open-question"] { background: #ffc14d; color: #201a00; }
QPushButton[role="open-foul"]:focus, QPushButton[role="open-question"]:focus, QPushButton[role="offer"]:focus {
    border-color: $text; text-decoration: underline; }
QPushButton[role="step"] { padding: 0; border-radius: 6px; font-weight: 700; }
QPushButton[role="link"] { background: none; border: 2px solid transparent; color: $accent; padding: 0 1px; }
QPushButton[role="link"]:hover { text-decoration: underline; }
QPushButton[role="link"]:focus { border-color: $text; }
QPushButton[role="phase"] { background: none; color: $muted; padding: 0 12px; }
QPushButton[role="phase"]:checked { background: $text; color: $window; }
QPushButton[role="phase"]:hover { border-color: $line; }
QPushButton[role="phase"]:focus { border-color: $accent; }
QFrame[tone="past"] QPushButton[role="phase"], QFrame[tone="entering"] QPushButton[role="phase"],
QFrame[tone="trial"] QPushButton[role="phase"] { color: #dfe4ec; }
QFrame[tone="question"] QPushButton[role="phase"] { color: #4a3a00; }
QFrame[tone="past"] QPushButton[role="phase"]:checked, QFrame[tone="entering"] QPushButton[role="phase"]:checked,
QFrame[tone="question"] QPushButton[role="phase"]:checked, QFrame[tone="trial"] QPushButton[role="phase"]:checked {
    background: #ffffff; color: #171b22; }
QPushButton[role="entry"] { border-color: transparent; background: none; text-align: left; }
QPushButton[role="entry"]:hover, QPushButton[role="entry"]:focus { background: $raised; }
QPushButton[role="entry"]:focus { border-color: $text; }
QLineEdit, QPlainTextEdit {
    background: $card; border: 1px solid $line; border-radius: 7px; padding: 5px 8px; }
QLineEdit:focus, QPlainTextEdit:focus, QListWidget:focus { border-color: $accent; }
QComboBox { background: $card; border: 1px solid $line; border-radius: 8px; padding: 5px 26px 5px 10px; }
QComboBox:focus { border: 3px solid $text; padding: 3px 24px 3px 8px; }
QComboBox:disabled { color: $faint; }
QComboBox::drop-down { border: 0; }
QComboBox QAbstractItemView { background: $card; selection-background-color: $accent_wash; selection-color: $text; }
QCheckBox { spacing: 8px; }
QCheckBox::indicator { width: 16px; height: 16px; border: 1px solid $muted; border-radius: 4px; background: $card; }
QCheckBox::indicator:checked { background: $accent; border-color: $accent; }
QCheckBox::indicator:focus { border: 3px solid $text; width: 12px; height: 12px; }
QScrollArea, QScrollArea > QWidget > QWidget { background: transparent; border: 0; }
QScrollBar:vertical { background: transparent; width: 10px; margin: 2px; }
QScrollBar::handle:vertical { background: $line; border-radius: 3px; min-height: 28px; }
QScrollBar::add-line, QScrollBar::sub-line { height: 0; width: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QProgressBar { background: $raised; border: 0; border-radius: 4px; max-height: 8px; }
QProgressBar::chunk { background: $accent; border-radius: 4px; }
QSplitter::handle { background: transparent; }
QTabWidget::pane { border: 0; border-top: 1px solid $line; }
QTabBar::tab { background: none; padding: 8px 16px; color: $muted; border-bottom: 2px solid transparent; }
QTabBar::tab:selected { color: $text; border-color: $accent; }
QListWidget { background: $card; border: 1px solid $line; border-radius: 8px; padding: 4px; outline: 0; }
QListWidget::item { padding: 6px; border-radius: 5px; }
QListWidget[role="choices"] { border: 0; padding: 0; }
QListWidget[role="choices"]::item { background: $window; padding: 3px 4px; border: 3px solid transparent; }
QListWidget[role="choices"]::item:hover { background: $accent_wash; }
QListWidget[role="choices"]::item:focus { background: $accent_wash; border-color: $text; color: $text; }
QListWidget[role="cards"] { background: transparent; border-color: transparent; padding: 0; font-size: 13px; }
QListWidget[role="cards"]::item { padding: 0; }
QListWidget[role="cards"]::item:hover, QListWidget[role="cards"]::item:focus { background: $accent_wash; }
QListWidget::item:selected { background: $accent_wash; color: $text; }
""")


# The text's sizes in the usual window. What players read from their seats is at least 28 pixels high.
_SIZES = {
    "QLabel, QListWidget, QPushButton, QComboBox, QLineEdit": 16,
    'QLabel[role="headline"]': 40,
    'QLabel[role="prompt"], QPushButton[role="phase"]': 28,
    'QLabel[role="character"], QPushButton[role="offer"]': 24,
    'QPushButton[role="open-foul"], QPushButton[role="open-question"]': 24,
    'QLabel[role="display"]': 52,
    'QLabel[role="title"]': 32,
    'QLabel[role="heading"], QPushButton[role="hero"]': 20,
    'QLabel[role="lead"]': 18,
    'QLabel[role="caption"], QLabel[role="small"], QPushButton[role="chip"], QPushButton[role="tool"]': 14,
}


def unit_for(window: QSize) -> float:
    """How much larger than usual the screens are drawn in a window of this size."""
    return round(min(window.width() / USUAL_WINDOW[0], window.height() / USUAL_WINDOW[1]) * 20) / 20


def sizes(unit: float) -> str:
    return "\n".join(f"{widgets} {{ font-size: {round(size * unit)}px; }}" for widgets, size in _SIZES.items())


def current() -> Theme:
    return _current


@contextmanager
def using(theme: Theme) -> Iterator[None]:
    """For glyphs that are painted on something other than the window's own colours."""
    global _current
    before, _current = _current, theme
    try:
        yield
    finally:
        _current = before


def blend(base: QColor, over: QColor, share: float) -> QColor:
    """`base` with `share` of `over` mixed in."""
    pairs = (base.red(), over.red()), (base.green(), over.green()), (base.blue(), over.blue())
    red, green, blue = (round(a + (b - a) * share) for a, b in pairs)
    return QColor(red, green, blue)


def faded(colour: QColor, opacity: float) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), round(opacity * 255))


def font(pixels: float, bold: bool = False) -> QFont:
    made = QApplication.font()
    made.setPixelSize(max(1, round(pixels)))
    made.setBold(bold)
    return made


def apply(choice: str) -> None:
    """Dress the whole application. `choice` is "light", "dark" or "system"."""
    global _current
    system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme = _current = DARK if choice == "dark" or (choice == "system" and system_dark) else LIGHT
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    colours = {field.name: getattr(theme, field.name) for field in fields(theme)} | {
        "trial": TRIAL,
        "faint": blend(theme.card, theme.muted, 0.55),
        "accent_hover": blend(theme.accent, theme.text, 0.15),
        "accent_wash": blend(theme.card, theme.accent, 0.16),
        "warning_wash": blend(theme.card, theme.warning, 0.07),
    }
    if not application.styleSheet():
        application.setStyle("Fusion")  # the one style that follows a palette alike on every system
        application.setFont(font(BASE_PIXELS))
    application.setPalette(_palette(theme, colours["faint"]))
    application.setStyleSheet(_SHEET.substitute({name: colour.name() for name, colour in colours.items()}))


def _palette(theme: Theme, faint: QColor) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(theme.card, theme.window)
    for name in (role.WindowText, role.Text, role.ButtonText, role.ToolTipText):
        palette.setColor(name, theme.text)
        palette.setColor(QPalette.ColorGroup.Disabled, name, faint)
    palette.setColor(role.Base, theme.card)
    palette.setColor(role.AlternateBase, theme.raised)
    palette.setColor(role.PlaceholderText, theme.muted)
    palette.setColor(role.Highlight, theme.accent)
    palette.setColor(role.Accent, theme.accent)
    palette.setColor(role.HighlightedText, theme.on_accent)
    return palette
