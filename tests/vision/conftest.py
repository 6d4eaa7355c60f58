import pytest

from cakeref.vision import Reader, Watcher
from tests.vision.helpers import Film


@pytest.fixture
def film():
    return Film(Watcher(Reader()))
