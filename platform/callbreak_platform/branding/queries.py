from callbreak_platform.accounts.models import User, Visitor
from callbreak_platform.branding.models import Acceptance, Branding


def has_accepted(visitor: Visitor, terms_id: int | None) -> bool:
    if not isinstance(visitor, User) or terms_id is None:
        return False
    return Acceptance.objects.filter(terms=terms_id, user=visitor).exists()


def must_accept_terms(visitor: Visitor) -> bool:
    """Organisers need not, so that they can always mend the terms."""
    if not isinstance(visitor, User) or visitor.is_staff:
        return False
    accepted = Acceptance.objects.filter(user=visitor).values("terms")
    return Branding.objects.filter(terms__isnull=False).exclude(terms__in=accepted).exists()
