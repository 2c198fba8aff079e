from functools import cache

import pytest
from botocore.loaders import JSONFileLoader
from moto import mock_aws

from clausegate.app import wiring
from tests.policies import refusals
from tests.world import ENVIRONMENT, World

# Each world has a session of its own, which would parse botocore's descriptions of the services again.
JSONFileLoader.load_file = staticmethod(cache(JSONFileLoader().load_file))


@pytest.fixture
def world(monkeypatch):
    for name, value in ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    with mock_aws(config={"core": {"reset_boto3_session": False}}):
        yield (made := World())
    wiring.services.cache_clear()
    assert refusals(made.calls, stack="test", buckets={"UploadsBucket": "uploads", "DerivedBucket": "derived"}) == []
