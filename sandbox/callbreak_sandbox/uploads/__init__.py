"""Checks and unpacks what an author sent. Nothing in it is run."""

from callbreak_sandbox.uploads.archives import MAX_PACKED_BYTES
from callbreak_sandbox.uploads.protocols import STDIO, Protocol
from callbreak_sandbox.uploads.settings import MAX_SETTINGS_BYTES
from callbreak_sandbox.uploads.sources import InspectedUpload, inspect_upload, unpack_upload

__all__ = [
    "MAX_PACKED_BYTES",
    "MAX_SETTINGS_BYTES",
    "STDIO",
    "InspectedUpload",
    "Protocol",
    "inspect_upload",
    "unpack_upload",
]
