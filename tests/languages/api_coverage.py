"""Finds the fields of pathfinder.proto that a run of the suite has not exercised."""

import sys

from api_messages import MESSAGES
from running_server import ROOT

sys.path.append(str(ROOT / "client/schema"))
from api import held_by, read_api  # noqa: E402

API = read_api(ROOT / "proto/gridwend/v1/pathfinder.proto")
KEYS = {field.key or field.name for fields in API.messages.values() for field in fields}
# The message that each call's result is, or is a list of.
RESULTS = {
    "upload": "MapInfo", "info": "GetMapResponse", "maps": "MapInfo", "set_rules": "MapInfo",
    "clone": "MapInfo", "next": "WatchMapResponse", "path": "Path", "paths": "Path",
    "sight": "CheckSightResponse", "sights": "CheckSightResponse", "verify": "VerifyPathResponse",
    "verify_paths": "VerifyPathResponse", "range": "FindRangeResponse", "flow": "FindFlowResponse",
    "dense_flow": "FindDenseFlowResponse", "matrix": "FindCostMatrixResponse",
    "nearest": "FindNearestResponse", "field_of_view": "FindFieldOfViewResponse",
    "crowd": "PlanCrowdResponse", "inspect": "InspectMapResponse", "metrics": "GetMetricsResponse",
}


def parse(request):
    return MESSAGES[f"gridwend.v1.{request.method}Request"].FromString(request.message)


def values_in(message):
    """Each ("Message.field", value) that is set, at any depth."""
    for field, value in message.ListFields():
        yield f"{message.DESCRIPTOR.name}.{field.name}", value
        if field.message_type and field.message_type.GetOptions().map_entry:
            yield from ((f"{field.message_type.name}.{part}", None) for part in ("key", "value"))
        elif field.message_type:
            for item in value if field.label == field.LABEL_REPEATED else [value]:
                yield from values_in(item)


def fields_named(kind, expected):
    """Each "Message.field" for which `expected` has a value other than the default."""
    if isinstance(expected, dict) and any(isinstance(key, int) for key in expected):
        expected = list(expected.values())
    if isinstance(expected, list):
        return {name for item in expected for name in fields_named(kind, item)}
    if kind not in API.messages or not isinstance(expected, dict):
        return set()
    named = set()
    for field in API.messages[kind]:
        value = expected if field.form == "inline" else expected.get(field.key or field.name)
        if field.form == "floors":
            value = any(len(point) == 3 for point in expected.get("points", [])
                        if isinstance(point, list))
        if field.form == "named" and value:
            key, *rest = API.messages[field.type]
            value = [{key.name: name, **({rest[0].name: item} if len(rest) == 1 else item)}
                     for name, item in value.items()]
        inner = fields_named(field.type, value)
        if inner or (value and field.form != "inline"):
            named |= {f"{kind}.{field.name}", *inner}
    return named


def all_fields(roots):
    return {f"{name}.{field.name}" for root in roots for name in held_by(root, API)
            for field in API.messages.get(name, [])}


def never_sent(requests):
    sent = {name for request in requests for name, _ in values_in(parse(request))}
    return all_fields(method.request for method in API.methods.values()) - sent


def never_checked(results):
    """`results` has a call and what it was expected to give, for each step."""
    checked = set().union(*(fields_named(RESULTS.get(call), gives) for call, gives in results))
    return all_fields(method.response for method in API.methods.values()) - checked
