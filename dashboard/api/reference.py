"""The API's reference page, drawn on the server from its OpenAPI document."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from dashboard.accounts.models import Scope
from dashboard.api.routes import api

Json = dict[str, Any]


@dataclass(frozen=True)
class Field:
    name: str
    type: str
    note: str
    required: bool = False
    default: str = ""


@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    context = {"groups": _groups(), "scopes": Scope.choices, "site": settings.SITE_URL}
    return render(request, "people/api_reference.html", context)


@cache
def _groups() -> dict[str, list[Json]]:
    document = api.get_openapi_schema()
    groups: dict[str, list[Json]] = {}
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            shown = _operation(operation, document["components"]["schemas"])
            groups.setdefault(operation["tags"][0], []).append({"method": method.upper(), "path": path, **shown})
    return groups


def _operation(operation: Json, named: Json) -> Json:
    successes = {code: answer for code, answer in operation["responses"].items() if code != "4XX"}
    answer = next(iter(successes.values()))
    query = [each for each in operation["parameters"] if each["in"] == "query"]
    tables = {
        "Query": [_field(each["name"], each["schema"], each["required"]) for each in query],
        "Body": list(_fields(_schema_of(operation.get("requestBody", {})), named, asked=True)),
        "Answer": list(_fields(_schema_of(answer), named, asked=False)),
    }
    return {
        "id": operation["operationId"],
        "summary": operation["summary"],
        "description": operation.get("description", ""),
        "scope": operation["x-scope"],
        "statuses": " or ".join(map(str, successes)),
        "types": " or ".join(answer.get("content", ())),
        "tables": {heading: fields for heading, fields in tables.items() if fields},
    }


def _schema_of(message: Json) -> Json:
    schema: Json = message.get("content", {}).get("application/json", {}).get("schema", {})
    return schema


def _fields(schema: Json, named: Json, *, asked: bool, prefix: str = "") -> Iterator[Field]:
    """An object's fields, each followed by those inside it, as in `items[].id`."""
    for option in (*schema.get("anyOf", ()), *schema.get("allOf", ())):
        yield from _fields(option, named, asked=asked, prefix=prefix)
    if "$ref" in schema:
        yield from _fields(named[schema["$ref"].rpartition("/")[2]], named, asked=asked, prefix=prefix)
    if "items" in schema:
        yield from _fields(schema["items"], named, asked=asked, prefix=f"{prefix}[]")
    for key, inner in schema.get("properties", {}).items():
        name = f"{prefix}.{key}".lstrip(".")
        yield _field(name, inner if asked else inner | {"default": None}, asked and key in schema.get("required", ()))
        yield from _fields(inner, named, asked=asked, prefix=name)


def _field(name: str, schema: Json, required: bool) -> Field:
    default = "" if schema.get("default") in (None, "", []) else json.dumps(schema["default"])
    return Field(name, _type(schema), schema.get("description", ""), required, default)


def _type(schema: Json) -> str:
    if "anyOf" in schema:
        return " | ".join(map(_type, schema["anyOf"]))
    if "enum" in schema:
        return " | ".join(map(json.dumps, schema["enum"]))
    if "items" in schema:
        return f"list of {_type(schema['items'])}"
    return str(schema.get("format") or schema.get("type", "object"))
