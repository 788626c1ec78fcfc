import pytest

from prolog_session import Session


@pytest.fixture
def session():
    """Makes a machine from program text."""
    return Session
