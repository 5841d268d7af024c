import json
from contextlib import ExitStack

import pytest

from callbreak_arena.viewer import private_story, story
from tests.arena.viewer.hosting import hosting
from tests.arena.viewer.matches import play
from tests.browser import wait_for_viewer


@pytest.fixture(scope="session")
def replay():
    """Round 1 has a redeal for low calls, and seat 2 crashes in round 2, trick 6."""
    return play(timid_calls=1, fails={2: 22})[0]


@pytest.fixture
def host():
    with ExitStack() as servers:
        yield lambda body, **documents: servers.enter_context(hosting(body, **documents))


@pytest.fixture
def watch(host):
    """Opens a replay in a page, as the site would serve it."""

    def open_replay(page, replay, link="", logs=None, attributes=""):
        documents = {"story": json.dumps(story(replay))}
        if logs:
            documents["private"] = json.dumps(private_story(replay, logs))
            attributes += ' data-private-url="/private"'
        body = f'<div data-viewer data-story-url="/story" {attributes}></div>'
        page.goto(host(body, **documents) + link)
        wait_for_viewer(page)

    return open_replay
