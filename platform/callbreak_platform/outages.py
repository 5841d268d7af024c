"""The errors which mean that the database or the storage is away."""

from boto3.exceptions import Boto3Error
from botocore.exceptions import BotoCoreError, ClientError
from django.db import InterfaceError, OperationalError
from s3transfer.exceptions import RetriesExceededError, S3DownloadFailedError

from callbreak_platform.storage import StorageAwayError

# Three libraries stand between the site and S3, and their errors have no common base.
_S3 = (Boto3Error, BotoCoreError, ClientError, RetriesExceededError, S3DownloadFailedError)
OUTAGES = (*_S3, InterfaceError, OperationalError, StorageAwayError)
