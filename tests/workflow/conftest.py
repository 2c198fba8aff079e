import pytest

from tests.stack import Laptop


@pytest.fixture(scope="session")
def stack(tmp_path_factory):
    """One running stack for all tests that can share it. It is given keys that it must never see."""
    laptop = Laptop(tmp_path_factory.mktemp("home"), AWS_ACCESS_KEY_ID="a-real-key", AWS_PROFILE="a-real-profile")
    with laptop.serving() as running:
        yield running


@pytest.fixture
def collection(stack):
    return stack.collection()


@pytest.fixture
def laptop(tmp_path):
    """A home of the test's own, with nothing running."""
    return Laptop(tmp_path / "home")
