"""Who is asking for a seat."""

from dataclasses import dataclass

from django.db.models import Q
from django.utils.crypto import salted_hmac

from callbreak_platform.accounts.models import User
from callbreak_platform.networks import network_of


@dataclass(frozen=True)
class Player:
    user: User | None
    address: str
    # The secret in a guest's cookie. A guest who uses the API has only the seat's key.
    cookie: str = ""

    @property
    def guest_hash(self) -> str:
        return _hashed(self.cookie) if self.cookie else ""

    @property
    def person_hash(self) -> str:
        return _hashed(f"user {self.user.pk}") if self.user else self.guest_hash

    @property
    def address_hash(self) -> str:
        return _hashed(network_of(self.address))

    def own_seats(self) -> Q:
        """With those that they took as a guest in this browser, before they signed in."""
        own = Q(user=self.user) if self.user else Q(pk=None)
        return own | Q(guest=self.guest_hash) if self.cookie else own


def _hashed(text: str) -> str:
    return salted_hmac("tables", text, algorithm="sha256").hexdigest()
