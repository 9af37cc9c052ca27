"""What all requests and answers have in common."""

import json
from collections.abc import Callable
from typing import Annotated, Any, Generic, TypeVar

from django.db.models import Model, QuerySet
from django.http import HttpRequest
from ninja.parser import Parser
from pydantic import BaseModel, ConfigDict, Field

from dashboard.errors import Invalid
from dashboard.stored import storable

T = TypeVar("T")
M = TypeVar("M", bound=Model)
Id = Annotated[int, Field(ge=0, le=2**63 - 1)]


class Body(BaseModel):
    """Strict, since a misspelt `exclude` or an `acknowledge` of "no" must not pass for something else."""

    model_config = ConfigDict(extra="forbid", strict=True)


class Answer(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class Created(Answer):
    id: int


class Page(Answer, Generic[T]):
    items: list[T]
    next: int | None = Field(description="Pass it as `after` for the next page. Null on the last.")


class Paging(BaseModel):
    limit: int = Field(default=50, ge=1, le=200, description="How many items a page holds.")
    after: Id | None = Field(default=None, description="The `next` of the page before.")


def page_of(
    items: QuerySet[M], paging: Paging, show: Callable[[M], object] = lambda item: item, *, newest_first: bool = False
) -> dict[str, Any]:
    """Paged by id, so that nothing is missed or repeated when items come and go between pages."""
    if paging.after is not None:
        items = items.filter(**{"pk__lt" if newest_first else "pk__gt": paging.after})
    found = list(items.order_by("-pk" if newest_first else "pk")[: paging.limit + 1])
    shown = found[: paging.limit]
    return {"items": [show(item) for item in shown], "next": shown[-1].pk if len(found) > len(shown) else None}


class JsonParser(Parser):
    def parse_body(self, request: HttpRequest) -> dict[str, Any]:
        try:
            body = json.loads(request.body)
            if not isinstance(body, dict):
                raise Invalid("The body must be a JSON object, such as {}.")
            _check_text(body)
        except (ValueError, RecursionError) as problem:
            raise Invalid(f"The body is not JSON: {problem}.") from None
        return body


def _check_text(value: object) -> None:
    if isinstance(value, str) and storable(value) != value:
        raise Invalid("The body holds a NUL or half of a surrogate pair. Send plain text.")
    for part in (*value, *value.values()) if isinstance(value, dict) else value if isinstance(value, list) else ():
        _check_text(part)
