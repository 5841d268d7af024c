import json

from callbreak_platform.matches.models import MatchSet
from callbreak_platform.seasons.models import Season
from callbreak_platform.work.scheduler import move_seasons_on
from tests.cli.command_line import callbreak
from tests.platform.factories import Person, claim, queue_ladder_set, streamed, work_off, work_on

STYLES = ("steady", "simple", "greedy", "random")


class League:
    """One season, driven through the API."""

    def __init__(self, organiser):
        self.organiser = organiser
        self.authors, self.bots = [], []

    def open(self, entries=0, styles=STYLES, **settings):
        body = {"name": "Autumn", "rules": {"rounds": 1}, "sets_per_table": 1, **settings}
        made = self.organiser.post("seasons/", body)
        assert made.status_code == 201, made.text
        self.id = made.json()["id"]
        self.path = f"seasons/{self.id}/"
        for number in range(entries):
            self.enter(f"bot {number}", styles[number % len(styles)])
        return self

    def enter(self, name, style="simple"):
        author = Person(f"author{len(self.authors)}")
        self.authors.append(author)
        self.bots.append(author.active_bot(name, f"# {style}".encode()))
        entered = author.post(f"{self.path}entries/", {"bot": self.bots[-1].pk})
        assert entered.status_code == 201, entered.text

    def do(self, act, **body):
        done = self.organiser.post(f"{self.path}{act}/", body)
        assert done.status_code in (200, 201, 204), done.text
        return self

    def play(self, sets=None):
        """Plays this many sets, or all that can be played."""
        move_seasons_on()
        if sets is None:
            work_off()
            move_seasons_on()
            work_off()
        for _ in range(sets or 0):
            work_on(claim())
        return self

    def rows(self, what):
        return self.organiser.rows(f"{self.path}{what}/")

    def entry_of(self, bot):
        return next(row["id"] for row in self.rows("entries") if row["bot"]["id"] == bot.pk)

    @property
    def season(self):
        return Season.objects.get(pk=self.id)

    @property
    def log(self):
        return "\n".join(f"{row['by']}: {row['text']}" for row in self.rows("log"))

    def download(self, folder):
        path = folder / f"season-{self.id}.jsonl"
        path.write_bytes(streamed(self.organiser.get(f"{self.path}download/")))
        return path


def verdict(*files):
    return callbreak("verify", *files).output


def forged(path, change):
    """A copy of a season's file, after `change` has edited its first line."""
    first, replays = path.read_bytes().split(b"\n", 1)
    description, copy = json.loads(first), path.with_suffix(".forged")
    change(description)
    copy.write_bytes(json.dumps(description).encode() + b"\n" + replays)
    return copy


def gap_in_ids(league, styles):
    """Plays an open season. Returns its number of sets, and how far set and match ids moved."""
    for style in styles:
        league.enter(f"bot {len(league.bots)}", style)
    work_off()
    before = queue_ladder_set()
    league.do("start").play()
    after = queue_ladder_set()
    played = MatchSet.objects.filter(fixture__round__season=league.id).count()
    return played, (after.pk - before.pk, after.matches.last().pk - before.matches.last().pk)
