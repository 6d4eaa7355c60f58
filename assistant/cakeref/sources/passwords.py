"""Passwords in stream addresses."""

import re
from urllib.parse import quote, unquote

# People type passwords as they are, with @, / or # in them, so everything up to the last @ counts as one.
_LOGIN = re.compile(r"(?P<scheme>[a-z][a-z0-9+]+:[/\\]+)(?P<user>[^:/\\]*):(?P<password>(?:(?!://).)*)@", re.I)
_BARE_LOGIN = re.compile(r"^(?P<user>[^:/\\\s]{2,}):(?![/\\]).*@")
_PARAMETER = re.compile(r"((?:password|passwd|pass|pwd|pw|token|secret|key|auth)=)[^&\s]*", re.I)
HIDDEN = "***"


def redact(text: str) -> str:
    """The text with the password of every address in it hidden."""
    text = _LOGIN.sub(rf"\g<scheme>\g<user>:{HIDDEN}@", text)
    text = _BARE_LOGIN.sub(rf"\g<user>:{HIDDEN}@", text)
    return _PARAMETER.sub(rf"\1{HIDDEN}", text)


def without_login(url: str) -> str:
    """The address as it stays when the user name or password changes."""
    return redact(_LOGIN.sub(r"\g<scheme>", url))


def escape_login(url: str) -> str:
    """The address with its user name and password percent-encoded, whether or not they were typed so."""

    def escaped(login: re.Match[str]) -> str:
        user, password = (quote(unquote(login[part]), safe="") for part in ("user", "password"))
        return f"{login['scheme']}{user}:{password}@"

    return _LOGIN.sub(escaped, url, count=1)
