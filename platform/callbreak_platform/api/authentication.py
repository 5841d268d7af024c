from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed

from callbreak_platform.accounts.models import User
from callbreak_platform.accounts.tokens import token_holder


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        user = token_holder(key)
        if user is None:
            raise AuthenticationFailed("That token is unknown or revoked. Make one at /account/.")
        return user, None
