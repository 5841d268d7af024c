import json

from django.db import models
from django.urls import reverse

from callbreak_platform.accounts.models import Team, User
from callbreak_platform.bots.models import Bot
from callbreak_platform.names import MAX_NAME_LENGTH
from callbreak_platform.seasons.models import Season


class Draft(models.Model):
    """Source that a team is writing in the editor. It need not be a bot that works."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="drafts")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    # JSON kept as text, since PostgreSQL's own type would change the order of the files.
    files_json = models.TextField()
    size = models.PositiveIntegerField()
    # It goes up when the files change. They are written only over the revision that was read.
    revision = models.PositiveIntegerField(default=1)
    # The bot that it was opened from or last submitted to.
    bot = models.ForeignKey(Bot, models.SET_NULL, null=True, related_name="+")
    # The season under whose rules the editor runs it.
    season = models.ForeignKey(Season, models.SET_NULL, null=True, related_name="+")
    # Who had it as a team of one, until a teammate changes it. It goes with them if they leave.
    brought_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    saved_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    saved_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["-saved_at", "-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("write", query={"draft": self.pk})

    @property
    def files(self) -> dict[str, str]:
        files: dict[str, str] = json.loads(self.files_json)
        return files
