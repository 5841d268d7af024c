"""schemathesis makes up requests from the OpenAPI document. None may end in a server error."""

import os

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings

from callbreak_platform.accounts.tokens import issue_token
from tests.platform.factories import play_ladder
from tests.platform.seasons.league import League

EXAMPLES = int(os.environ.get("CALLBREAK_FUZZ_EXAMPLES", "4"))


@pytest.fixture
def application():
    site = get_wsgi_application()

    def answer(environ, start_response):
        # As Django's own test client does, so that a request leaves the test's transaction open.
        for signal in (request_started, request_finished):
            signal.disconnect(close_old_connections)
        return site(environ | {"REMOTE_ADDR": "127.0.0.1"}, start_response)

    yield answer
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.mark.slow
def test_no_made_up_request_gets_a_server_error(application, organiser, in_process):
    finished = League(organiser).open(2).do("start").play()
    season = League(organiser).open().id
    bot = organiser.active_bot("mine")
    play_ladder(2)
    match = organiser.rows("matches/")[0]
    real = {
        "bots": bot.pk,
        "matches": match["id"],
        "sets": match["set"],
        "users": organiser.user.pk,
    }
    headers = {"Authorization": f"Token {issue_token(organiser.user)}"}
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/?format=json", application)

    def fuzz(operation, mode, ids):
        # Real ids where there are any, or nearly every request would end at a 404.
        known = {key: value for key, value in ids.items() if f"{{{key}}}" in operation.path}

        @settings(max_examples=EXAMPLES, suppress_health_check=HealthCheck, phases=[Phase.generate])
        @given(operation.as_strategy(generation_mode=mode))
        def send(case):
            case.path_parameters.update(known)
            with transaction.atomic():
                response = case.call(headers=headers)
                transaction.set_rollback(True)
            assert response.status_code < 500, (operation.label, case.query, case.body)

        send()

    for operation in (each.ok() for each in schema.get_all_operations()):
        kind = operation.path.split("/")[3]
        which = finished.id if operation.method.upper() == "GET" else season
        ids = {"season_id": season} | {"id": real.get(kind, which)}
        fuzz(operation, schemathesis.GenerationMode.POSITIVE, ids)
        if operation.body or operation.query:
            fuzz(operation, schemathesis.GenerationMode.NEGATIVE, ids)
