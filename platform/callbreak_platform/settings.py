"""Django's settings. All that an operator can change comes from CALLBREAK_* variables."""

from urllib.parse import urlsplit

import django_stubs_ext
import environ

from callbreak_arena.viewer import STATIC_FOLDER as VIEWER_STATIC_FOLDER
from callbreak_platform.data_folder import data_folder, private_file, private_folder, secret_key

django_stubs_ext.monkeypatch()
env = environ.Env()

DATA_FOLDER = data_folder()
SECRET_KEY = env.str("CALLBREAK_SECRET_KEY", "") or secret_key(DATA_FOLDER)
DEBUG = False

# The address at which people reach the site, where it has a fixed one.
SITE_URL = env.str("CALLBREAK_URL", "").rstrip("/")
ALLOWED_HOSTS = env.list("CALLBREAK_HOSTS", default=["localhost", "127.0.0.1", "[::1]"])
if SITE_URL:
    ALLOWED_HOSTS.append(urlsplit(SITE_URL).hostname)
    CSRF_TRUSTED_ORIGINS = [SITE_URL]

HTTPS = SITE_URL.startswith("https://")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = HTTPS
if HTTPS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
else:
    # Browsers ignore this header over plain HTTP, and log an error for it.
    SECURE_CROSS_ORIGIN_OPENER_POLICY = None

INSTALLED_APPS = [
    "callbreak_platform.web",
    "callbreak_platform.accounts",
    "callbreak_platform.bots",
    "callbreak_platform.matches",
    "callbreak_platform.ladder",
    "callbreak_platform.seasons",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "django_htmx",
    "drf_spectacular",
    "rest_framework",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "callbreak_platform.web.middleware.content_security_policy",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "callbreak_platform.web.middleware.refuse_unusable_requests",
    "callbreak_platform.web.middleware.readers_time_zone",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "callbreak_platform.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["callbreak_platform.web.templatetags.arena"],
        },
    }
]
USE_I18N = False
TIME_ZONE = "UTC"

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": private_file(DATA_FOLDER / "site.sqlite3"),
        "CONN_MAX_AGE": 600,
        "OPTIONS": {
            # Without these two, writers in several processes get "database is locked".
            "init_command": "PRAGMA journal_mode=WAL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
        },
    }
}
# Rate limits are counted in the database, so that every web process sees the same counts.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "cache",
        "OPTIONS": {"MAX_ENTRIES": 20_000},
    }
}
REDIS_URL = env.str("CALLBREAK_REDIS_URL", "")

MEDIA_ROOT = private_folder(DATA_FOLDER / "files")
BUILDS_FOLDER = private_folder(DATA_FOLDER / "builds")
FILE_UPLOAD_PERMISSIONS = 0o600
DATA_UPLOAD_MAX_NUMBER_FILES = 2

STATIC_URL = "/static/"
STATICFILES_DIRS = [VIEWER_STATIC_FOLDER]
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "my-bots"
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*", "password2*"]
ACCOUNT_ADAPTER = "callbreak_platform.accounts.registration.Adapter"
ACCOUNT_SIGNUP_FORM_CLASS = "callbreak_platform.accounts.signup.SignupFields"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
# A whole classroom may share one address, so the tight limit is the one on each account.
ACCOUNT_RATE_LIMITS = {
    "signup": "300/m/ip,2000/d/ip",
    "login": "600/m/ip",
    "login_failed": "300/m/ip,10/5m/key",
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "callbreak_platform.accounts.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticatedOrReadOnly"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": [
        "callbreak_platform.web.api_parts.JSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "callbreak_platform.web.api_parts.OneAnswerNegotiation",
    "DEFAULT_PAGINATION_CLASS": "callbreak_platform.web.api_parts.Pagination",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "callbreak_platform.web.api_errors.handle_exception",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Call Break Arena",
    "DESCRIPTION": "What is public needs no token. Send yours as `Authorization: Token KEY`.",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],
    "SCHEMA_PATH_PREFIX": "/api/v1",
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "callbreak_platform": {"level": env.str("CALLBREAK_LOG_LEVEL", "WARNING").upper()},
        "django": {"level": "ERROR"},
    },
}
