"""What to tell people who are connecting their phones, in the window and in the terminal."""

import sys
from collections.abc import Iterator
from ipaddress import ip_address
from typing import NamedTuple

from cakeref.i18n import Translator

NOBODY_AFTER = 45  # seconds, after which the usual causes are named


class BrowserWarning(NamedTuple):
    browser: str
    title: str
    steps: str


def scanning(tr: Translator) -> str:
    return tr("Put the phone on the same Wi-Fi as this computer, and scan the code with its Camera app.")


def camera_purpose(tr: Translator) -> str:
    return tr("For the phone that watches the table")


def players_purpose(tr: Translator) -> str:
    return tr("For the players' phones, or a TV")


def why_the_warning(tr: Translator) -> str:
    return tr(
        "The camera's phone will show a warning, because this computer made its own certificate. "
        "That is expected, and the warning comes back about once a week."
    )


def browser_warnings(tr: Translator, address: str) -> tuple[BrowserWarning, ...]:
    safari = tr("Tap “Show Details”, then “visit this website”, then “Visit Website”.")
    chrome = tr("Tap “Advanced”, then “Proceed to {address} (unsafe)”.", address=address)
    return (
        BrowserWarning("iPhone, Safari", tr("This Connection Is Not Private"), safari),
        BrowserWarning("Android, Chrome", tr("Your connection is not private"), chrome),
    )


def firewall_prompt(tr: Translator) -> str:
    """To be said before the server listens, since cancelling the system's prompt blocks cakeref for good."""
    return {
        "win32": tr(
            "Windows may now ask whether Python or cakeref may use the network. Allow it for private networks. "
            "If you cancel, Windows blocks it until you change that in its firewall settings."
        ),
        "darwin": tr("macOS may now ask whether Python or cakeref may accept incoming connections. Click “Allow”."),
    }.get(sys.platform, "")


def no_network(tr: Translator, address: str) -> str:
    reachable = not ip_address(address).is_loopback
    return "" if reachable else tr("No phone can reach {address}. Connect this computer to the Wi-Fi.", address=address)


def usual_causes(tr: Translator, other_addresses: bool) -> Iterator[str]:
    yield tr("The phone is on another Wi-Fi. Android leaves one that has no internet, unless you tell it to stay.")
    yield tr("A guest network or a VPN hides the computer from the phone. Use the main network, with the VPN off.")
    yield tr("The computer's firewall blocks cakeref. On Windows, the network must be marked Private, not Public.")
    if other_addresses:
        yield tr("This computer has several addresses, and the phone may reach only another of them.")
