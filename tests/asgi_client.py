"""Asks an ASGI application directly, with no server."""

import asyncio

import httpx


def get(app, path, **headers):
    """`if_none_match=` is sent as If-None-Match."""
    return asyncio.run(get_async(app, path, **headers))


async def get_async(app, path, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as client:
        return await client.get(f"http://localhost{path}", headers=headers)
