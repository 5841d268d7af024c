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
    params = (item.callspec.params for item in session.items if hasattr(item, "callspec"))
    if (
        any(each.get("kind") == "landlock" for each in params)
        and not session.config.option.collectonly
    ):
        choice._problem_in_trial("landlock")


def first_quick_and_then_slow(kinds):
    """`--quick` tests only the kind that this machine uses."""
    return [kinds[0], *(pytest.param(kind, marks=pytest.mark.slow) for kind in kinds[1:])]


@pytest.fixture(params=first_quick_and_then_slow(kinds_here()))
def kind(request, monkeypatch):
    """Runs a test under each kind of isolation."""
    monkeypatch.setattr(choice, "choose", lambda: choice.Choice(request.param, None))
    return request.param
