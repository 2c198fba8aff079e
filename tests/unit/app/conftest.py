import pytest
from moto import mock_aws

from clausegate.app import wiring
from tests.world import ENVIRONMENT, World


@pytest.fixture
def world(monkeypatch):
    for name, value in ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    with mock_aws(config={"core": {"reset_boto3_session": False}}):
        yield World()
    wiring.services.cache_clear()
