"""Prometheus metrics. All are read from the database, so any web server gives the whole site's."""

from collections.abc import Iterator, Mapping
from typing import get_args

from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from callbreak_arena.protocol.replay import FaultKind
from callbreak_platform.work.state import current_state

_QUEUE_GAUGES = {
    "queued": "Sets that are waiting for a worker.",
    "running": "Sets that are being played.",
    "failed": "Sets that were set aside after failing too often.",
    "finished": "Sets that finished in the last 15 minutes.",
    "oldest_wait_seconds": "How long the oldest queued set has waited.",
    "mean_wait_seconds": "How long the sets of the last 15 minutes waited.",
}


class _SiteCollector(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        state = current_state()
        for name, words in _QUEUE_GAUGES.items():
            values = {queue.lane: getattr(queue, name) for queue in state.queues}
            yield _by_kind(f"callbreak_sets_{name}", words, values)
        yield GaugeMetricFamily("callbreak_workers", "Live workers.", len(state.workers))
        slots = sum(worker.slots for worker in state.workers)
        yield GaugeMetricFamily("callbreak_worker_slots", "Sets that they can play at once.", slots)
        yield GaugeMetricFamily(
            "callbreak_host_failures",
            "Attempts that failed in the last 15 minutes, with no bot to blame.",
            state.host_failures,
        )
        faults = dict.fromkeys(get_args(FaultKind), 0) | state.bot_faults
        yield _by_kind("callbreak_bot_faults", "Bots' faults in the last 15 minutes.", faults)


def _by_kind(name: str, words: str, values: Mapping[str, float]) -> GaugeMetricFamily:
    gauge = GaugeMetricFamily(name, words, labels=["kind"])
    for kind, value in values.items():
        gauge.add_metric([kind], value)
    return gauge


def metrics_text() -> bytes:
    return generate_latest(_SiteCollector())
