"""The geometry of a bot's rating over time, for its page to draw as SVG."""

import math
from dataclasses import dataclass

from django.db.models import F
from django.db.models.functions import Mod

from callbreak_platform.bots.models import Bot
from callbreak_platform.ladder.models import Ladder, PastRating

MAX_POINTS = 150


@dataclass(frozen=True)
class Chart:
    """All positions are in per cent of the drawing, from its top left."""

    line: str
    band: str
    versions: list[tuple[float, int]]
    levels: list[tuple[float, int]]


def rating_chart(bot: Bot, ladder: Ladder, sets: int) -> Chart:
    """`sets` is how many the bot has played. A long history is thinned."""
    history = (
        PastRating.objects.filter(ladder=ladder, bot=bot)
        .alias(phase=Mod(F("sets") - 1, sets // MAX_POINTS + 1))
        .filter(phase=0)
        .order_by("pk")
        .values_list("mu", "sigma", "version__number")
    )
    restore = ladder.rating_system.restore
    points = [(restore(mu, sigma, None, {}), version) for mu, sigma, version in history]
    if len(points) == 1:
        points *= 2
    bottom = min((min(rating.shown, rating.interval[0]) for rating, _ in points), default=0) - 1
    top = max((rating.interval[1] for rating, _ in points), default=0) + 1
    xs = [round(100 * index / (len(points) - 1), 2) for index in range(len(points))]

    def height(skill: float) -> float:
        return round(100 * (top - skill) / (top - bottom), 2)

    def trace(skills: list[float]) -> list[str]:
        return [f"{x},{height(skill)}" for x, skill in zip(xs, skills, strict=True)]

    lows, highs = (trace([rating.interval[end] for rating, _ in points]) for end in (0, 1))
    first_seen = {version: x for x, (_, version) in reversed(list(zip(xs, points, strict=True)))}
    step = 5 * (int(top - bottom) // 25 + 1) if top - bottom > 12 else 2
    return Chart(
        line=" ".join(trace([rating.shown for rating, _ in points])),
        band=" ".join(highs + lows[::-1]),
        versions=sorted((x, version) for version, x in first_seen.items()),
        levels=[(height(n), n) for n in range(math.floor(bottom) + 1, int(top)) if n % step == 0],
    )
