import sqlite3
import tracemalloc
from contextlib import closing
from types import SimpleNamespace

import pytest
from django.core.files.base import ContentFile
from django.db import connection
from storages.backends.s3 import S3Storage

from callbreak_platform.matches.models import MatchSet
from callbreak_platform.web.downloads import open_as_stream, replays_download
from tests.platform.factories import queue_ladder_set, work_off
from tests.services import S3


@pytest.mark.sqlite
@pytest.mark.django_db(transaction=True)
def test_a_stalled_download_holds_no_read_transaction(in_process, monkeypatch):
    for _ in range(3):
        queue_ladder_set()
    work_off()
    sets = MatchSet.objects.exclude(replays="").order_by("pk")
    # As with thousands of sets, one fetch does not take all of the rows.
    iterator = type(sets).iterator
    monkeypatch.setattr(type(sets), "iterator", lambda sets: iterator(sets, chunk_size=1))
    pieces = iter(replays_download(sets, "all.jsonl").streaming_content)
    assert next(filter(None, pieces))
    with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=0)) as other:
        other.execute("PRAGMA user_version = 0")
        busy, *_ = other.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    assert not busy
    assert len(list(pieces)) == sets.count() - 1


def test_a_source_in_s3_is_read_piece_by_piece(monkeypatch):
    with S3() as s3:
        for name, value in s3.variables.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("AWS_REQUEST_CHECKSUM_CALCULATION", "when_required")
        monkeypatch.setenv("AWS_RESPONSE_CHECKSUM_VALIDATION", "when_required")
        storage = S3Storage(
            bucket_name=s3.variables["CALLBREAK_S3_BUCKET"],
            endpoint_url=s3.variables["CALLBREAK_S3_ENDPOINT"],
        )
        source = bytes(range(256)) * 28_000
        file = SimpleNamespace(storage=storage, name=storage.save("bot.zip", ContentFile(source)))
        with open_as_stream(file) as stream:
            tracemalloc.start()
            first = stream.read(1000)
            # The store runs in this process too, so only the reader's side is counted.
            ours = [tracemalloc.Filter(True, name) for name in ("*/s3transfer/*", "*/tempfile.py")]
            held = tracemalloc.take_snapshot().filter_traces(ours).statistics("filename")
            tracemalloc.stop()
            assert first + stream.read() == source
    assert sum(each.size for each in held) < 1_000_000
