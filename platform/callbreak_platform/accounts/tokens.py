"""API tokens."""

import hashlib
import secrets

from callbreak_platform.accounts.models import ApiToken, User
from callbreak_sandbox.errors import InputError

MAX_TOKENS = 20


def issue_token(user: User) -> str:
    """Returns the token itself, which can never be shown again."""
    if user.tokens.count() >= MAX_TOKENS:
        raise InputError(f"You have {MAX_TOKENS} tokens, which is the limit. Revoke one first.")
    key = secrets.token_hex(20)
    ApiToken.objects.create(user=user, digest=_digest(key), prefix=key[:6])
    return key


def token_holder(key: str) -> User | None:
    return User.objects.filter(tokens__digest=_digest(key), is_active=True).first()


def _digest(key: str) -> str:
    # A token has 160 random bits, so a slow hash would add nothing.
    return hashlib.sha256(key.encode()).hexdigest()
