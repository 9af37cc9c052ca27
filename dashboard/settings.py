"""The one settings file, driven by the environment. docs/settings.md describes every variable."""

from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext

from dashboard import environment
from dashboard.keys import key

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the templates and styles inside the package; a checkout has them beside it.
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

SITE_URL = environment.site_url()
REDIS_URL = environment.url("COUNTERSIGN_REDIS_URL", ("redis", "rediss"))
PLAN_HOURS = environment.number("COUNTERSIGN_PLAN_HOURS", 72)
RETENTION_DAYS = environment.number("COUNTERSIGN_RETENTION_DAYS", 90, least=0)
LOST_SECONDS = environment.number("COUNTERSIGN_LOST_SECONDS", 30, least=3)
RUN_SLOTS = environment.number("COUNTERSIGN_RUN_SLOTS", 2)
SHORT_SLOTS = environment.number("COUNTERSIGN_SHORT_SLOTS", 4)
WORKER_LABELS = environment.text("COUNTERSIGN_WORKER_LABELS").replace(",", " ").split()

DEBUG = environment.switch("COUNTERSIGN_DEBUG")
SECRET_KEY = key("secret")
DATABASES = {"default": environment.database()}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
ROOT_URLCONF = "dashboard.urls"
TIME_ZONE = "UTC"
USE_I18N = False

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "dashboard.audit",
    "dashboard.accounts",
    "dashboard.repos",
    "dashboard.runs",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
WHITENOISE_USE_FINDERS = True  # So that no install needs `collectstatic`.

AUTH_USER_MODEL = "accounts.User"
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"

_HOST = urlsplit(SITE_URL).hostname or ""
_HTTPS = SITE_URL.startswith("https:")
ALLOWED_HOSTS = [f"[{_HOST}]" if ":" in _HOST else _HOST, "localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
SESSION_COOKIE_NAME = "countersign_session"  # Cookies ignore ports, and other Django sites share localhost.
CSRF_COOKIE_NAME = "countersign_csrf"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _HTTPS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = _HTTPS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if _HTTPS else 0
SECURE_REDIRECT_EXEMPT = ["^healthz$"]
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000  # A preview posts a field for each of up to 2,000 rows.
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'none'"],
        "base-uri": ["'none'"],
        "connect-src": ["'self'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "img-src": ["'self'"],
        "script-src": ["'self'"],
        "style-src": ["'self'"],
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"dashboard": {"level": "INFO"}, "django.request": {"level": "ERROR"}},
}

django_stubs_ext.monkeypatch()  # Lets annotations subscript Django's generic classes.
