"""The OpenAPI document, made from the endpoints and the command types."""

from collections import defaultdict
from functools import cache
from importlib.metadata import version
from typing import Any, Final

import msgspec

from questengine.server import wire
from questengine.server.options import Options
from questengine.server.rejections import REASONS, Error
from questengine.server.routing import ENDPOINTS, Endpoint

SCHEMAS: Final = "#/components/schemas/{name}"
ANYWHERE: Final = ("bad_request", "unauthorized", "too_slow", "body_too_large", "busy", "store_error")
INTEGER: Final = {
    "description": f"Either form may be sent. It comes back as a string only beyond ±{wire.SAFE}.",
    "anyOf": [{"type": "integer"}, {"type": "string", "pattern": "^(0|-?[1-9][0-9]{0,18})$"}],
}


@cache
def describe(options: Options) -> bytes:
    types = [wire.batch_type(options.allow_code), Error, *(each.result for each in ENDPOINTS)]
    (batch, error, *results), components = _widened(
        msgspec.json.schema_components(types, ref_template=SCHEMAS)
    )
    paths: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    for each, result in zip(ENDPOINTS, results, strict=True):
        paths[each.path][each.method.lower()] = _operation(each, result, error)
    paths["/v1/commands"]["post"]["requestBody"] = {
        "required": True,
        "content": {
            "application/json": {
                "schema": {**batch, "maxItems": options.max_batch},
                "example": [{"type": "Click", "player": 1, "npc": 1001, "request_id": "r1"}],
            }
        },
    }
    document = {
        "openapi": "3.1.0",
        "info": {"title": "questengine", "version": version("questengine")},
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "schemas": {**components, "Integer": INTEGER},
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }
    return msgspec.json.encode(document)


def _operation(endpoint: Endpoint, result: Any, error: Any) -> dict[str, Any]:
    meanings = defaultdict(list)
    for reason in (*endpoint.reasons, *ANYWHERE):
        status, meaning = REASONS[reason]
        meanings[status].append(f"`{reason}`: {meaning}")
    content = {endpoint.media_type.partition(";")[0]: {} if endpoint.result is bytes else {"schema": result}}
    responses = {"200": {"description": "Done.", "content": content}}
    for status, lines in sorted(meanings.items()):
        responses[str(status)] = {
            "description": " ".join(lines),
            "content": {"application/json": {"schema": error}},
        }
    fields = msgspec.json.schema_components([endpoint.parameters])[1][endpoint.name]
    parameters = [
        {
            "name": name,
            "in": "path" if f"{{{name}}}" in endpoint.path else "query",
            "required": name in fields["required"],
            "schema": schema,
            **({"explode": False} if name in endpoint.lists else {}),
        }
        for name, schema in fields["properties"].items()
    ]
    return {
        "operationId": endpoint.name,
        "summary": endpoint.description,
        "parameters": parameters,
        "responses": responses,
    }


def _widened(schema: Any) -> Any:
    """Wherever the types have an integer, JSON may have a string."""
    if isinstance(schema, list | tuple):
        return [_widened(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    if schema.get("type") == "integer":
        rest = {key: part for key, part in schema.items() if key != "type"}
        return {"$ref": SCHEMAS.format(name="Integer"), **rest}
    return {key: _widened(part) for key, part in schema.items()}
