"""What counts as one address, for the limits that keep one person from taking everything."""

from ipaddress import IPv6Address, IPv6Network


def network_of(address: str) -> str:
    """One home has a whole IPv6 network of 64 bits."""
    try:
        parsed = IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
