"""Lists come a page at a time."""

from collections.abc import Sequence
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest


def page_of(request: HttpRequest, items: QuerySet[Any] | Sequence[Any], size: int = 30) -> Page[Any]:
    """The page that `?page=` asks for, or the nearest one that exists."""
    return Paginator(items, size).get_page(request.GET.get("page"))


def whole_number(text: str | None) -> int:
    """A position from a query or a header. Anything else counts as the start."""
    return int(text) if text and text.isdecimal() and len(text) < 18 else 0
