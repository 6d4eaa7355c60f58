"""This computer's own certificate, without which no browser opens a camera. It meets Apple's demands too."""

import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from cakeref.storage import data_folder, replacing, writing

LIFETIME = timedelta(days=800)  # Apple allows 825
MARGIN = timedelta(days=2)  # for a phone whose clock is wrong, and so that it never lapses during a game
KEY_BITS = 2048


def certificate_path() -> Path:
    """The file holds the key too, so that the two can only be replaced together."""
    return data_folder() / "private" / "phone-certificate.pem"


def tls_context(address: str) -> ssl.SSLContext:
    """The certificate is reused while it can be, since a browser remembers an accepted warning by it."""
    path, context = certificate_path(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    with suppress(OSError, ValueError, x509.ExtensionNotFound):
        if _fits(x509.load_pem_x509_certificate(path.read_bytes()), address):
            context.load_cert_chain(path)
            return context
    with writing(path):
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
    with replacing(path) as temporary:
        temporary.chmod(0o600)
        temporary.write_bytes(new_certificate(address, datetime.now(UTC)))
    context.load_cert_chain(path)
    return context


def _fits(certificate: x509.Certificate, address: str) -> bool:
    names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    valid = certificate.not_valid_before_utc <= datetime.now(UTC) < certificate.not_valid_after_utc - MARGIN
    return valid and ip_address(address) in names.get_values_for_type(x509.IPAddress)


def new_certificate(address: str, now: datetime) -> bytes:
    key = rsa.generate_private_key(public_exponent=65537, key_size=KEY_BITS)
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, f"cakeref at {address}")])
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - MARGIN)
        .not_valid_after(now + LIFETIME)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address(address))]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem) + secret
