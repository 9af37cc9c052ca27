"""Mail to a person, through the server that COUNTERSIGN_SMTP_URL names."""

import smtplib
import ssl
from email.message import EmailMessage
from email.utils import format_datetime
from urllib.parse import unquote, urlsplit

from django.conf import settings

from checks.errors import CountersignError
from dashboard.integrations.models import Message

_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465}


def send_mail(address: str, message: Message, seconds: float) -> None:
    if not settings.SMTP_URL:
        raise CountersignError("The scheduler has no mail server. Set COUNTERSIGN_SMTP_URL for it, and restart it.")
    url = urlsplit(settings.SMTP_URL)
    host, port = url.hostname or "", url.port or _PORTS[url.scheme]
    try:
        with (
            smtplib.SMTP_SSL(host, port, timeout=seconds, context=ssl.create_default_context())
            if url.scheme == "smtps"
            else smtplib.SMTP(host, port, timeout=seconds)
        ) as server:
            if url.scheme == "smtp+tls":
                server.starttls(context=ssl.create_default_context())
            if url.username:
                server.login(unquote(url.username), unquote(url.password or ""))
            server.send_message(_letter(address, message), to_addrs=[address])
    except smtplib.SMTPRecipientsRefused as error:
        raise _refusal(*error.recipients[address]) from None
    except smtplib.SMTPResponseException as error:
        raise _refusal(error.smtp_code, error.smtp_error) from None
    except (OSError, UnicodeError) as error:
        raise CountersignError(f"The mail server at {host}, port {port}, did not take it: {error}") from None


def _refusal(code: int, reason: bytes | str) -> CountersignError:
    words = reason.decode(errors="replace") if isinstance(reason, bytes) else reason
    return CountersignError(f"The mail server refused it: {code} {words}")


def _letter(address: str, message: Message) -> EmailMessage:
    letter = EmailMessage()
    letter["From"], letter["To"], letter["Subject"] = settings.MAIL_FROM, address, f"[Countersign] {message.title}"
    letter["Date"] = format_datetime(message.created_at)
    # The same on every try, so that a mail program can drop a second copy.
    domain = settings.MAIL_FROM.rpartition("@")[2].rstrip(">")
    letter["Message-ID"] = f"<countersign.{message.pk}.{message.created_at:%Y%m%d%H%M%S%f}@{domain}>"
    letter["Auto-Submitted"] = "auto-generated"
    reason = "\n\n-- \nYou get this as an owner of the repository." if message.repository_id else ""
    letter.set_content(message.body + reason, cte="quoted-printable")
    return letter
