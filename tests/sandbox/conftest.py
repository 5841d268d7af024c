import os

import pytest

from callbreak_sandbox import choice
from callbreak_sandbox.isolation.kinds import ISOLATIONS


def kinds_here():
    """Both, for root on a whole machine. test_choice.py sees to it that none is lost unnoticed."""
    kinds = list(ISOLATIONS)
    best = kinds.index(choice.choose().kind or kinds[0])
    return kinds[best:] if os.geteuid() == 0 else kinds[:1]


def pytest_collection_finish(session):
    """The first mirror takes a minute or more to make, which no test should spend of its limit."""
    if "landlock" in kinds_here() and not session.config.option.collectonly:
        choice._problem_in_trial("landlock")


@pytest.fixture(params=kinds_here())
def kind(request, monkeypatch):
    """Runs a test under each kind of isolation."""
    monkeypatch.setattr(choice, "choose", lambda: choice.Choice(request.param, None))
    return request.param
