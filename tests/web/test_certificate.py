import os
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from types import SimpleNamespace

import pytest
from cryptography import x509

from cakeref.web.addresses import local_addresses
from cakeref.web.certificate import certificate_path, new_certificate, tls_context

HOME = "192.168.1.20"


def made_for(address):
    tls_context(address)
    return x509.load_pem_x509_certificate(certificate_path().read_bytes())


def test_it_meets_apples_demands():
    certificate = made_for(HOME)
    extension = certificate.extensions.get_extension_for_class
    assert extension(x509.SubjectAlternativeName).value.get_values_for_type(x509.IPAddress) == [ip_address(HOME)]
    assert x509.ExtendedKeyUsageOID.SERVER_AUTH in extension(x509.ExtendedKeyUsage).value
    assert certificate.public_key().key_size >= 2048 and certificate.signature_hash_algorithm.name == "sha256"
    assert certificate.not_valid_after_utc - certificate.not_valid_before_utc <= timedelta(days=825)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
def test_its_key_is_private():
    made_for(HOME)
    assert [path.stat().st_mode & 0o077 for path in (certificate_path(), certificate_path().parent)] == [0, 0]


def test_it_is_reused_until_the_address_changes():
    first = made_for(HOME)
    assert made_for(HOME) == first != made_for("192.168.1.21")


@pytest.mark.parametrize("fault", ["lapsed", "empty", "no key"])
def test_one_that_cannot_be_used_is_replaced(fault):
    made_for(HOME)
    lapsed = new_certificate(HOME, datetime.now(UTC) - timedelta(days=900))
    keyless = certificate_path().read_bytes().partition(b"-----BEGIN PRIVATE")[0]
    certificate_path().write_bytes({"lapsed": lapsed, "empty": b"", "no key": keyless}[fault])
    assert made_for(HOME).not_valid_after_utc > datetime.now(UTC) + timedelta(days=700)
    assert b"PRIVATE KEY" in certificate_path().read_bytes()


def offered(monkeypatch, adapters):
    found = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in adapters.items()]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: found)
    return [address.number for address in local_addresses()]


def test_the_home_network_comes_before_virtual_ones(monkeypatch):
    adapters = {
        "lo": "127.0.0.1",
        "Bluetooth": "169.254.3.3",
        "docker0": "172.17.0.1",
        "VirtualBox Host-Only Ethernet Adapter": "192.168.56.1",
        "eth0": "10.0.0.4",
        "Intel(R) Wi-Fi 6": "10.0.0.7",
        "wlan1": ("fe80::1", 0, 2),
    }
    assert offered(monkeypatch, adapters) == ["10.0.0.7", "10.0.0.4", "192.168.56.1", "172.17.0.1", "169.254.3.3"]


def test_with_no_network_only_the_loopback_address_is_left(monkeypatch):
    assert offered(monkeypatch, {"lo": "127.0.0.1"}) == ["127.0.0.1"]
