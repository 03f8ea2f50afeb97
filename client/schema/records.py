"""The records that the packages declare: which fields of which messages each one has."""

from dataclasses import dataclass, replace

from api import INLINE, VALUES, Api, Field

# The options of each method: the record that they extend, the messages that give their fields, and
# the fields left out, which the method takes as arguments or fills in itself.
OPTIONS = {
    "UploadOptions": ("UploadExtras", "MapHeader UploadMapRequest",
                      "name width height upper_floors header cells"),
    "InfoOptions": ("CallOptions", "GetMapRequest", ""),
    "ListOptions": ("CallOptions", "ListMapsRequest", "page_token catch_up"),
    "DownloadOptions": ("CallOptions", "DownloadMapRequest", ""),
    "DeleteOptions": ("CallOptions", "DeleteMapRequest", ""),
    "CloneOptions": ("CallOptions", "CloneMapRequest", "new_name"),
    "EditOptions": ("CallOptions", "EditMapRequest", "edits"),
    "SetRulesOptions": ("CallOptions", "SetRulesRequest", "rules"),
    "WatchOptions": ("WatchExtras", "WatchMapRequest", ""),
    "PathOptions": ("StreamOptions", "FindPathRequest PathQuery", "query start goals"),
    "SightOptions": ("StreamOptions", "CheckSightRequest", "start end"),
    "VerifyOptions": ("StreamOptions", "VerifyPathRequest", "coordinates"),
    "BatchOptions": ("CallOptions", "BatchFindPathsRequest", "queries sights verifies"),
    "RangeOptions": ("CallOptions", "FindRangeRequest", "start budget"),
    "FlowOptions": ("CallOptions", "FindFlowRequest", "goals"),
    "DenseFlowOptions": ("CallOptions", "FindDenseFlowRequest", "goals"),
    "MatrixOptions": ("CallOptions", "FindCostMatrixRequest", "starts goals"),
    "NearestOptions": ("CallOptions", "FindNearestRequest", "point"),
    "FieldOfViewOptions": ("CallOptions", "FindFieldOfViewRequest", "start radius"),
    "CrowdOptions": ("CallOptions", "PlanCrowdRequest", "units ticks"),
    "InspectOptions": ("CallOptions", "InspectMapRequest", "layer"),
}
# The other records, by their message. Each brings those of the messages that it holds.
ROOTS = """PathQuery SightQuery VerifyQuery CrowdUnit CellEdit Path GetMapResponse MapInfo
    WatchMapResponse CheckSightResponse VerifyPathResponse FindRangeResponse FindFlowResponse
    FindDenseFlowResponse FindCostMatrixResponse FindNearestResponse FindFieldOfViewResponse
    PlanCrowdResponse InspectMapResponse GetMetricsResponse""".split()
RENAMED = {
    "GetMapResponse": "MapDescription", "WatchMapResponse": "MapChange",
    "CheckSightResponse": "Sight", "VerifyPathResponse": "Verdict",
    "FindNearestResponse": "Nearest", "FindFieldOfViewResponse": "FieldOfView",
    "PlanCrowdResponse": "CrowdPlan", "InspectMapResponse": "Inspection",
    "GetMetricsResponse": "Metrics",
}
LEFT_OUT = {"Agent": "name", "WatchMapResponse": "more"}
# The fields that a caller must give, and the messages that an answer always has.
REQUIRED = {
    "Link": "name start end", "CellEdit": "area terrain", "AvoidedArea": "area factor",
    "Rules": "terrains agents", "Agent": "costs", "PathQuery": "start goals",
    "SightQuery": "start end", "VerifyQuery": "coordinates", "CrowdUnit": "start",
    "Floor": "width height", "LinkUse": "end", "GetMapResponse": "rules",
    "FindDenseFlowResponse": "window", "InspectMapResponse": "window",
}
VERSION = Field("version", 0, "uint64", doc="The version read.")


@dataclass
class Record:
    name: str
    doc: str
    # A caller writes it. An answer may hold it too, and then it can be sent back as it is.
    is_input: bool
    bases: list[str]
    fields: list[Field]
    required: list[str]


def list_records(api: Api) -> list[Record]:
    """Each comes after the records that it uses."""
    records: dict[str, Record] = {}

    def add(record: Record, fields: list[Field]) -> None:
        for field in fields:
            for used in held_records(field, api):
                add_message(used)
            if field.form == "inline" and (record.is_input or field.type not in INLINE):
                record.bases.append(field.type)
            else:
                record.fields += flatten(field, api)
        records[record.name] = record

    def add_message(name: str) -> None:
        fields = [field for field in api.messages[name]
                  if field.name not in LEFT_OUT.get(name, "").split()]
        add(Record(RENAMED.get(name, name), api.docs[name], name in api.in_requests, [], [],
                   REQUIRED.get(name, "").split()), [VERSION] * (name == "Path") + fields)

    for name in ROOTS:
        add_message(name)
    for name, (base, messages, left_out) in OPTIONS.items():
        fields = [field for message in messages.split() for field in api.messages[message]
                  if field.name not in ["map", "seen_version", *left_out.split()]]
        add(Record(name, "", True, [base], [], []), fields)
    return list(records.values())


def value_of(field: Field, api: Api) -> Field:
    """What a field of the form "named" maps its names to."""
    _, *rest = api.messages[field.type]
    return rest[0] if len(rest) == 1 else replace(field, form="", repeated=False)


def held_records(field: Field, api: Api) -> list[str]:
    held = value_of(field, api).type if field.form == "named" else field.type
    if held in INLINE and held not in api.in_requests:
        return []
    return [held] if held in api.messages and held not in VALUES else []


def flatten(field: Field, api: Api) -> list[Field]:
    if field.form == "inline":
        return [leaf for inner in api.messages[field.type] for leaf in flatten(inner, api)]
    return [] if field.form == "floors" else [field]
