import json
import shutil
import traceback

import pytest

from cakeref.cli.cameras import trust_camera
from cakeref.errors import CakerefError
from cakeref.i18n import ENGLISH
from cakeref.sources import ConnectionState, SourceError, open_source
from cakeref.sources.certificates import trusted_fingerprint
from cakeref.sources.stream import trust_address
from cakeref.storage import data_folder
from tests.sources.media import card, difference
from tests.sources.servers import CERTIFICATES, CameraServer, until


@pytest.fixture(params=["https", "rtsps"])
def server(request):
    server = CameraServer(request.param, card(), "ada:s3cret")
    yield server
    server.stop()


def refusal(url):
    with open_source(url) as source, pytest.raises(SourceError) as caught:
        source.wait()
    assert "s3cret" not in "".join(traceback.format_exception(caught.value))
    return str(caught.value)


def test_a_self_signed_camera_is_sent_nothing_until_it_is_trusted(server, capsys):
    url = server.url("ada:s3cret")
    said = refusal(url)
    assert "self-signed" in said and f"cakeref cameras --trust {server.url(path='')}" in said
    assert server.requests == []
    trust_camera(ENGLISH, url, as_json=False)
    assert "s3cret" not in capsys.readouterr().out + (data_folder() / "trusted-cameras.json").read_text()
    with open_source(url) as source:
        source.wait()
        assert difference(source.newest().image, card()) < 6


def test_trust_is_for_one_camera(server):
    twin = CameraServer(server.scheme, card())
    try:
        trust_address(server.url())
        assert "self-signed" in refusal(twin.url())
    finally:
        twin.stop()


def test_a_changed_certificate_is_refused_until_it_is_trusted_too(server):
    trust_address(server.url())
    server.certificate = "other.pem"
    with open_source(server.url("ada:s3cret")) as source:
        with pytest.raises(SourceError, match="has changed since you trusted it"):
            source.wait()
        assert server.requests == []
        trust_address(server.url())
        until(lambda: source.connection is ConnectionState.LIVE)
        assert source.untrusted is None


@pytest.mark.parametrize("server", ["https"], indirect=True)
def test_a_certificate_that_the_system_trusts_needs_no_question(server, monkeypatch):
    server.certificate = "other.pem"
    monkeypatch.setenv("SSL_CERT_FILE", str(CERTIFICATES / "other.pem"))
    with open_source(server.url("ada:s3cret")) as source:
        source.wait()


def test_trusting_what_has_no_certificate_is_explained(server):
    with pytest.raises(SourceError, match="only https://"):
        trust_address(f"http://127.0.0.1:{server.port}")
    server.stop()
    with pytest.raises(SourceError, match="camera app running"):
        trust_address(server.url())


def test_the_first_format_keeps_opening(server):
    data_folder().mkdir(parents=True)
    shutil.copy(CERTIFICATES / "trusted-cameras-1.json", data_folder() / "trusted-cameras.json")
    assert trust_address(server.url()).fingerprint == trusted_fingerprint("192.168.1.20", 8080)


@pytest.mark.parametrize(("text", "cause"), [("{", "damaged"), (json.dumps({"format": 2}), "newer")])
def test_a_list_that_cannot_be_read_is_named_and_left_alone(server, text, cause):
    data_folder().mkdir(parents=True)
    (path := data_folder() / "trusted-cameras.json").write_text(text)
    assert cause in refusal(server.url())
    with pytest.raises(CakerefError, match=cause):
        trust_address(server.url())
    assert path.read_text() == text
