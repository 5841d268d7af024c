"""What the OpenAPI schema says of every endpoint, since no view handles it."""

from typing import Any

_IDEMPOTENCY_KEY = {
    "in": "header",
    "name": "Idempotency-Key",
    "schema": {"type": "string"},
    "description": "A repeat gets the first answer and does not act again.",
}


def add_idempotency_key(result: dict[str, Any], **_: object) -> dict[str, Any]:
    for methods in result["paths"].values():
        if post := methods.get("post"):
            post["parameters"] = [*post.get("parameters", []), _IDEMPOTENCY_KEY]
    return result
