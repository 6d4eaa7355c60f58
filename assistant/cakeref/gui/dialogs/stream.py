"""The address of a phone that serves its camera."""

import re
from urllib.parse import quote, unquote

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from cakeref.errors import CakerefError
from cakeref.gui.dialogs.form import FormDialog
from cakeref.gui.widgets import label
from cakeref.i18n import Translator
from cakeref.message import Message
from cakeref.sources.passwords import PASSWORD_MASK, redact
from cakeref.sources.source import STREAM_SCHEMES

# A password may hold an @, so the login is over only once what follows looks like a host.
_LOGIN = re.compile(r"(?P<scheme>\s*\w+://)?(?P<user>[^:/@]*):(?!//)(?P<password>.*)@(?P<rest>[^@]*[.:/][^@]*)")
_HOST_AND_PORT = re.compile(r"(\[[^\]]*\]?|[^:]*\.[^:]*|localhost)(:\d{0,5})?([/?].*)?|[^:]*:\d{1,5}[/?].*")


def _may_show_a_secret(address: str) -> bool:
    """True from the first letter of a password, long before the @ that makes it certain."""
    if re.fullmatch(r"\s*\w*:/?", address):
        return False
    rest = address.strip().split("://", 1)[-1]
    after_colon = rest.partition("/")[0].partition(":")[2]
    return (
        bool(after_colon and not _HOST_AND_PORT.fullmatch(rest))
        or redact(address).replace(PASSWORD_MASK, "") != address
    )


class StreamDialog(FormDialog):
    """`url` holds the password. `remembered` never does."""

    def __init__(self, tr: Translator, parent: QWidget, remembered: str, why: str = "") -> None:
        """`why` replaces the usual instructions."""
        super().__init__(tr, parent, tr("Use an IP camera app"), tr("Connect"))
        self.url = self.remembered = ""
        self.address = QLineEdit(placeholderText="http://192.168.1.20:8080/video")
        self.user = QLineEdit(placeholderText=tr("If the app asks for one"))
        self.password = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        masked = re.search(rf"[?&]\w+=(?={re.escape(PASSWORD_MASK)})", remembered)
        self._secret_parameter = masked[0] if masked else ""  # some cameras take the password in the query
        self.address.textChanged.connect(self._hide_password)
        self.address.setText(remembered.replace(PASSWORD_MASK, ""))
        form = QFormLayout(horizontalSpacing=12, verticalSpacing=8)
        fields = {tr("Address"): self.address, tr("User name"): self.user, tr("Password"): self.password}
        for name, field in fields.items():
            field.setAccessibleName(name)
            form.addRow(label(name), field)
        how = tr("Start an IP camera app on a phone in the same network, and enter the MJPEG or RTSP address it shows.")
        self.lay_out(label(why or how, wrap=True), form, label(tr("The password is never shown or saved."), "muted"))
        self.setMinimumWidth(520)
        (self.password if PASSWORD_MASK in remembered else self.address).setFocus()

    def _hide_password(self, text: str) -> None:
        """A login in the address moves to its own fields. Until then, and with any other secret, it is masked."""
        if login := _LOGIN.fullmatch(text):
            self.user.setText(unquote(login["user"]))
            self.password.setText(unquote(login["password"]))
            self.address.setText((login["scheme"] or "") + login["rest"])
        else:
            secret = _may_show_a_secret(text)
            self.address.setEchoMode(QLineEdit.EchoMode.Password if secret else QLineEdit.EchoMode.Normal)

    def collect(self) -> None:
        scheme, found, rest = self.address.text().strip().partition("://")
        scheme, rest = (scheme.lower(), rest) if found else ("http", scheme)
        if scheme not in STREAM_SCHEMES or not rest:
            raise CakerefError(Message("Enter an address that begins with http:// or rtsp://."))
        user, password = quote(self.user.text(), safe=""), quote(self.password.text(), safe="")
        if "@" in rest.partition("/")[0] and password:  # the password went on after an @ and a dot
            more, _, rest = rest.rpartition("@")
            password += quote(f"@{more}", safe="")
        if self._secret_parameter and password and not user:
            rest, filled = re.subn(rf"(?<={re.escape(self._secret_parameter)})(?=&|$)", password, rest, count=1)
            password = "" if filled else password
        self.url = f"{scheme}://{user}:{password}@{rest}" if user or password else f"{scheme}://{rest}"
        self.remembered = redact(self.url)
