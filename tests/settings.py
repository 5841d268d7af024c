"""The site's settings, with its data in a folder that lasts as long as this process."""

import os
import tempfile

_data = tempfile.TemporaryDirectory(prefix="callbreak-tests-")
os.environ["CALLBREAK_DATA"] = _data.name

from callbreak_platform.settings import *  # noqa: E402, F403
from callbreak_platform.settings import DATABASES  # noqa: E402

# A file, so that threads meet SQLite's real locks.
DATABASES["default"]["TEST"] = {"NAME": f"{_data.name}/test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
ALLOWED_HOSTS = ["*"]
