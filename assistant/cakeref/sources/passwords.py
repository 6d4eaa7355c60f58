"""Hides and escapes the passwords in stream addresses."""

import re
from urllib.parse import quote, unquote

# People type passwords unescaped, with @, / or # in them, so the password runs up to the last @.
_LOGIN = re.compile(r"(?P<scheme>[a-z][a-z0-9+]+:[/\\]+)(?P<user>[^:/\\]*):(?P<password>(?:(?!://).)*)@", re.I)
_LOGIN_WITHOUT_SCHEME = re.compile(r"^(?P<user>[^:/\\\s]{2,}):(?![/\\]).*@")
_SECRET_PARAMETER = re.compile(r"((?:password|passwd|pass|pwd|pw|token|secret|key|auth)=)[^&\s]*", re.I)
PASSWORD_MASK = "***"


def redact(text: str) -> str:
    """The text with the password of every address in it hidden."""
    text = _LOGIN.sub(rf"\g<scheme>\g<user>:{PASSWORD_MASK}@", text)
    text = _LOGIN_WITHOUT_SCHEME.sub(rf"\g<user>:{PASSWORD_MASK}@", text)
    return _SECRET_PARAMETER.sub(rf"\1{PASSWORD_MASK}", text)


def without_login(url: str) -> str:
    """The address without its user name and password, so that it identifies the camera even when they change."""
    return redact(_LOGIN.sub(r"\g<scheme>", url))


def escape_login(url: str) -> str:
    """The address with its user name and password percent-encoded, whether or not they already were."""

    def escaped(login: re.Match[str]) -> str:
        user, password = (quote(unquote(login[part]), safe="") for part in ("user", "password"))
        return f"{login['scheme']}{user}:{password}@"

    return _LOGIN.sub(escaped, url, count=1)
