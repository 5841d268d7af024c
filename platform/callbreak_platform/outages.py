"""The errors which mean that the database or the storage is away."""

from botocore.exceptions import BotoCoreError, ClientError
from django.db import InterfaceError, OperationalError

from callbreak_platform.storage import StorageAwayError

OUTAGES = (BotoCoreError, ClientError, InterfaceError, OperationalError, StorageAwayError)
