"""Encrypted connections to cameras, and the certificates that the user has chosen to trust.

A camera signs its own certificate, often with a wrong name and date. So only its fingerprint is compared.
"""

import hashlib
import socket
import ssl
from dataclasses import dataclass
from pathlib import Path

import msgspec

from cakeref.errors import CakerefError
from cakeref.message import Message
from cakeref.storage import data_folder, decode_text, read_limited, write_atomically

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Certificate:
    camera: str  # host:port
    fingerprint: str  # SHA-256
    changed: bool = False  # The user has trusted another one for this camera.


class UntrustedError(Exception):
    def __init__(self, certificate: Certificate) -> None:
        super().__init__(certificate)
        self.certificate = certificate


class _TrustFile(msgspec.Struct):
    format: int
    fingerprints: dict[str, str] = {}


def connect_securely(host: str, port: int, timeout: float) -> ssl.SSLSocket:
    """Raises UntrustedError, before anything is sent, unless the user or the system trusts the certificate."""
    if trusted := trusted_fingerprint(host, port):
        connection = _connect(host, port, timeout, verify=False)
        if _fingerprint(connection) == trusted:
            return connection
        connection.close()
    try:
        return _connect(host, port, timeout, verify=True)
    except ssl.SSLCertVerificationError:
        shown = fetch_certificate(host, port, timeout)
        raise UntrustedError(Certificate(shown.camera, shown.fingerprint, changed=bool(trusted))) from None


def fetch_certificate(host: str, port: int, timeout: float) -> Certificate:
    with _connect(host, port, timeout, verify=False) as connection:
        return Certificate(_camera(host, port), _fingerprint(connection))


def trusted_fingerprint(host: str, port: int) -> str | None:
    return _load().get(_camera(host, port))


def trust(certificate: Certificate) -> None:
    stored = _TrustFile(FORMAT, _load() | {certificate.camera: certificate.fingerprint})
    write_atomically(_path(), msgspec.json.format(msgspec.json.encode(stored)), make_folder=True)


def _connect(host: str, port: int, timeout: float, verify: bool) -> ssl.SSLSocket:
    context = ssl.create_default_context() if verify else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if not verify:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with socket.create_connection((host, port), timeout) as plain:
        return context.wrap_socket(plain, server_hostname=host)


def _fingerprint(connection: ssl.SSLSocket) -> str:
    return hashlib.sha256(connection.getpeercert(binary_form=True) or b"").digest().hex(":").upper()


def _camera(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host.lower()}:{port}"


def _path() -> Path:
    return data_folder() / "trusted-cameras.json"


def _load() -> dict[str, str]:
    path = _path()
    if not path.exists():
        return {}
    try:
        stored = msgspec.json.decode(decode_text(read_limited(path, megabytes=1)), type=_TrustFile)
    except (msgspec.DecodeError, UnicodeError):
        raise CakerefError(
            Message("{file}: the list of trusted cameras is damaged. Delete it, and trust them again.", file=path)
        ) from None
    if stored.format > FORMAT:
        raise CakerefError(Message("{file}: a newer cakeref wrote this list of trusted cameras.", file=path))
    return stored.fingerprints
