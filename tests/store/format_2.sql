-- A SQLite store of format version 2, written from docs/storage.md. Every release must open it, so
-- never change this file. Fields within the quoted records are separated by tabs.
PRAGMA application_id = 1196578628;
PRAGMA user_version = 2;

CREATE TABLE gridwend_counters (
  id INTEGER NOT NULL, retired_version INTEGER NOT NULL, reserved_version INTEGER NOT NULL,
  last_layer_id INTEGER NOT NULL, lost_version INTEGER NOT NULL, checksum INTEGER NOT NULL,
  PRIMARY KEY (id)
);
CREATE TABLE gridwend_layers (
  id INTEGER NOT NULL, parent_id INTEGER NOT NULL, width INTEGER NOT NULL,
  height INTEGER NOT NULL, rules BLOB NOT NULL, cells BLOB NOT NULL, checksum INTEGER NOT NULL,
  PRIMARY KEY (id)
);
CREATE INDEX gridwend_layers_index ON gridwend_layers (parent_id);
CREATE TABLE gridwend_maps (
  name TEXT NOT NULL, version INTEGER NOT NULL, family INTEGER NOT NULL,
  layer_id INTEGER NOT NULL, layered_version INTEGER NOT NULL, unfolded_bytes INTEGER NOT NULL,
  traits BLOB NOT NULL, checksum INTEGER NOT NULL, PRIMARY KEY (name)
);
CREATE INDEX gridwend_maps_index ON gridwend_maps (layer_id);
CREATE TABLE gridwend_changes (
  name TEXT NOT NULL, version INTEGER NOT NULL, request_id BLOB NOT NULL,
  request_digest INTEGER NOT NULL, body BLOB NOT NULL, checksum INTEGER NOT NULL,
  PRIMARY KEY (name, version)
);
CREATE INDEX gridwend_changes_index ON gridwend_changes (name, request_id);
CREATE TABLE gridwend_receipts (
  name TEXT NOT NULL, request_id BLOB NOT NULL, request_digest INTEGER NOT NULL,
  version INTEGER NOT NULL, kept_until INTEGER NOT NULL, PRIMARY KEY (name, request_id)
);
CREATE INDEX gridwend_receipts_index ON gridwend_receipts (kept_until);
CREATE TABLE gridwend_leases (
  name TEXT NOT NULL, used_at INTEGER NOT NULL, started_at INTEGER NOT NULL, PRIMARY KEY (name)
);
CREATE TABLE gridwend_replicas (
  id TEXT NOT NULL, heard_at INTEGER NOT NULL, reported_at INTEGER NOT NULL, PRIMARY KEY (id)
);
CREATE TABLE gridwend_commits AS SELECT 5 AS count;

INSERT INTO gridwend_counters VALUES (1, 0, 0, 2, 0, 4048757649);

-- The keep's two floors of hexagons. The second frame has:
--   link drop 2 1 1 3 2 0 0.1 one-way
--   link stairs ↕ 0 0 0 0 0 1 2.5 two-way
--   for default
--   fence 2 2 3 2 0
--   fence 1 0 0 1 1
INSERT INTO gridwend_layers VALUES (1, 0, 4, 3,
CAST('terrain	ground	.G
terrain	mud	m
terrain	wall	@
agent	default	1
cost	ground	1
cost	mud	3
agent	large	2
cost	ground	1
diagonals	strict	1.4142135623730951
charge	enter
' AS BLOB),
X'28b52ffd201ad1000000000000120000002e472e2e2e406d2e2e2e2e2e2e2e6d2e2e2e28b52ffd2076b103006c696e6b0964726f7009320931093109330932093009302e31096f6e652d7761790a6c696e6b0973746169727320e2869509300930093009300930093109322e350974776f2d7761790a666f720964656661756c740a66656e6365093209320933093209300a66656e6365093109300930093109310a', 77754447);

-- A siege has set the last cell of floor 0 and the first of floor 1. The second frame has:
--   unlink drop
--   unfence 1 0 0 1 1
--   link ladder 1 0 0 1 0 1 3 two-way
INSERT INTO gridwend_layers VALUES (2, 1, 4, 3,
CAST('terrain	ground	.G
terrain	mud	m
terrain	wall	@
agent	default	1
cost	ground	1
cost	mud	3
agent	large	2
cost	ground	1
diagonals	strict	1.4142135623730951
charge	enter
' AS BLOB),
X'28b52ffd200a5100000b000000020000006d6d28b52ffd2040010200756e6c696e6b0964726f700a756e66656e6365093109300930093109310a6c696e6b096c616464657209310930093009310930093109330974776f2d7761790a', 2474120257);

-- The keep has no changes since its upload.
INSERT INTO gridwend_maps VALUES ('keep', 1, 1, 1, 1, 0,
CAST('grid	hex-odd-q
cluster-size	32
quality	high
origin	-16	32
floor	3	2	5	-7
' AS BLOB), 1027883158);
INSERT INTO gridwend_changes VALUES ('keep', 1, CAST('build' AS BLOB), 1630413415,
CAST('change	upload
' AS BLOB), 259772836);

-- The siege is folded up to version 3, and one change follows.
INSERT INTO gridwend_maps VALUES ('siege', 4, 1, 2, 3, 148,
CAST('grid	hex-odd-q
cluster-size	32
quality	high
origin	-16	32
floor	3	2	5	-7
source	keep
' AS BLOB), 1954298899);
INSERT INTO gridwend_changes VALUES ('siege', 4, CAST('breach' AS BLOB), 1801956520,
CAST('change	edit
symbol	@	wall
set	0	1	2	1	@	1
unlink	stairs ↕
unfence	2	2	3	2	0
link	rope	3	0	0	2	0	1	4	one-way
for	large
for	default
fence	0	1	0	0	0
' AS BLOB), 2165718968);
