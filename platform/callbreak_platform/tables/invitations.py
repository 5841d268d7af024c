"""The short codes that open a seat. One has 39 bits, and wrong tries are counted."""

import secrets
import time
import unicodedata

from django.core.cache import cache
from django.db import transaction

from callbreak_arena.errors import InputError
from callbreak_platform.accounts.models import SiteSettings
from callbreak_platform.budget.errors import TooManyError
from callbreak_platform.tables.models import Table
from callbreak_platform.tables.players import Player

# No two of these look alike.
LETTERS = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
LENGTH = 8
# For each address, which a whole classroom may share.
WRONG_TRIES, IN_SECONDS = 100, 600


def new_code() -> str:
    return "".join(secrets.choice(LETTERS) for _ in range(LENGTH))


def plain_code(typed: str) -> str:
    """Letter case, spaces and dashes do not count."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed).upper()))


def invited_table(player: Player, typed: str, table_id: int | None = None) -> Table:
    code = plain_code(typed)
    counter = f"wrong-codes-{player.address_hash}-{int(time.time() // IN_SECONDS)}"
    tables = Table.objects.filter(status=Table.Status.WAITING, invitation=code)
    with transaction.atomic():
        SiteSettings.lock()  # Or tries that are sent together would count as one.
        tries = cache.get(counter, 0)
        if tries >= WRONG_TRIES:
            raise TooManyError("Your network has tried too many wrong codes. Wait 10 minutes.")
        table = (tables if table_id is None else tables.filter(pk=table_id)).first()
        if table is None:
            cache.set(counter, tries + 1, IN_SECONDS)
    if table is None:
        raise InputError("No table with an open seat has that code. Its match may have begun.")
    return table
