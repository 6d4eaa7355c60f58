import pytest

from cakeref_training.validation import validation_scene


@pytest.fixture(scope="session")
def scene():
    return validation_scene("plain", 0)
