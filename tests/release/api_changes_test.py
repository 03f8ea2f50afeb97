"""The comparer finds each kind of break, and lets growth pass."""

from api_changes import breaking_changes, compile_api
from fixtures import ReleaseTest

API = """
syntax = "proto3";
package p;
enum Colour { NONE = 0; RED = 1; }
enum Spare { SPARE = 0; }
message Other {}
message Unused {}
message Thing {
  message Inner { enum Side { LEFT = 0; RIGHT = 1; } int32 depth = 1; }
  int32 size = 1;
  Other other = 2;
  repeated string tags = 3;
  map<string, double> costs = 4;
  oneof who { string name = 5; int32 id = 6; } bool flag = 7;
}
service Shop { rpc Get(Thing) returns (Other); rpc Flow(stream Other) returns (stream Thing); }
service Idle {}
"""

# The text to replace, its replacement, and the start of the line that must report it.
BREAKS = [
    ("package p", "package q", "message p.Thing is gone"),
    ("message Unused {}", "", "message p.Unused is gone"),
    ("Unused", "Renamed", "message p.Unused is gone"),
    ("int32 size = 1;", "reserved 1;", "field p.Thing.size is gone"),
    ("size", "width", "field p.Thing.size is gone"),
    ("size = 1", "size = 9", "field p.Thing.size: number"),
    ("size = 1", 'size = 1 [json_name = "s"]', "field p.Thing.size: json_name"),
    ("int32 size", "sint32 size", "field p.Thing.size: type"),
    ("Other other", "Unused other", "field p.Thing.other: type"),
    ("string, double", "string, float", "field p.Thing.CostsEntry.value: type"),
    ("int32 depth", "int64 depth", "field p.Thing.Inner.depth: type"),
    ("int32 size", "repeated int32 size", "field p.Thing.size: label"),
    ("repeated string", "string", "field p.Thing.tags: label"),
    ("int32 size", "optional int32 size", "field p.Thing.size: oneof"),
    ("} bool flag = 7;", "bool flag = 7; }", "field p.Thing.flag: oneof"),
    ("int32 id = 6; }", "} int32 id = 6;", "field p.Thing.id: oneof"),
    ("int32 id", "} oneof which { int32 id", "field p.Thing.id: oneof"),
    ("oneof who", "oneof whom", "field p.Thing.name: oneof"),
    ("enum Spare { SPARE = 0; }", "", "enum p.Spare is gone"),
    ("RED = 1;", "", "value p.Colour.RED is gone"),
    ("RED", "CRIMSON", "value p.Colour.RED is gone"),
    ("RED = 1", "RED = 2", "value p.Colour.RED: number"),
    ("RIGHT = 1", "RIGHT = 2", "value p.Thing.Inner.Side.RIGHT: number"),
    ("service Idle {}", "", "service p.Idle is gone"),
    ("rpc Get(Thing) returns (Other);", "", "method p.Shop.Get is gone"),
    ("rpc Get", "rpc Fetch", "method p.Shop.Get is gone"),
    ("(Thing)", "(Other)", "method p.Shop.Get: input_type"),
    ("(Other)", "(Thing)", "method p.Shop.Get: output_type"),
    ("(Thing)", "(stream Thing)", "method p.Shop.Get: client_streaming"),
    ("(Other)", "(stream Other)", "method p.Shop.Get: server_streaming"),
    ("stream Other", "Other", "method p.Shop.Flow: client_streaming"),
    ("stream Thing", "Thing", "method p.Shop.Flow: server_streaming"),
]
GROWTH = [
    ("message Other {}", "message Other { int32 more = 1; } message More {}"),
    ("RED = 1;", "BLUE = 2; RED = 1;"),
    ("int32 id = 6;", "int32 id = 6; bool anyone = 8;"),
    ("oneof who", "oneof earlier { bool first = 8; } oneof who"),
    ("size = 1", "size = 1 [deprecated = true]"),
    ("service Idle {}", "service Idle { rpc Wake(Other) returns (Other); } service More {}"),
]


class ApiChangesTest(ReleaseTest):
    def compile(self, text):
        folder = self.scratch_folder()
        (folder / "api.proto").write_text(text)
        return compile_api(folder)

    def changes(self, text, replacement):
        self.assertEqual(API.count(text), 1)
        return breaking_changes(self.compile(API), self.compile(API.replace(text, replacement)))

    def test_breaks_are_found(self):
        for text, replacement, report in BREAKS:
            with self.subTest(text=text, replacement=replacement):
                self.assertIn(report, "\n".join(self.changes(text, replacement)))

    def test_growth_passes(self):
        for text, replacement in GROWTH:
            with self.subTest(replacement):
                self.assertEqual(self.changes(text, replacement), [])
