from django.db import models


class SentRequest(models.Model):
    """A claim while the request runs, and then its answer."""

    key = models.CharField(max_length=64, unique=True)
    # A digest of the account, or of a guest's address, among whose answers this one counts.
    owner = models.CharField(max_length=64, blank=True, db_index=True)
    # Encrypted, since it can hold a seat's key or a password link. Empty while it is a claim.
    answer = models.TextField(blank=True)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.key
