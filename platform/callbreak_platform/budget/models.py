from django.db import models


class Use(models.Model):
    """It outlives what it paid for, so deleting that gives nothing back."""

    # A keyed hash of the cost and the payer, so that no address is stored.
    key = models.CharField(max_length=40)
    amount = models.PositiveIntegerField()
    counts_until = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["key", "counts_until"], name="use_key")]

    def __str__(self) -> str:
        return f"Use {self.pk}"
