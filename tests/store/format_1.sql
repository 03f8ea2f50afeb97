-- A SQLite store of format version 1, written from docs/storage.md. Every release must open it, so
-- never change this file. Fields within the quoted records are separated by tabs.
PRAGMA application_id = 1196578628;
PRAGMA user_version = 1;

CREATE TABLE gridwend_counters (
  id INTEGER NOT NULL, retired_version INTEGER NOT NULL, reserved_version INTEGER NOT NULL,
  last_layer_id INTEGER NOT NULL, checksum INTEGER NOT NULL, PRIMARY KEY (id)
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
  version INTEGER NOT NULL, kept_since INTEGER NOT NULL, PRIMARY KEY (name, request_id)
);
CREATE INDEX gridwend_receipts_index ON gridwend_receipts (kept_since);
CREATE TABLE gridwend_leases (
  name TEXT NOT NULL, used_at INTEGER NOT NULL, PRIMARY KEY (name)
);

INSERT INTO gridwend_counters VALUES (1, 40, 100, 2, 768979003);

-- The level's cells, and the two that a match has changed.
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
X'28b52ffd2014a10000000000000c0000002e472e2e2e406d2e2e2e2e2e', 1690167779);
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
X'28b52ffd200a51000003000000020000006d6d', 1121324248);

-- The level has no changes since its upload.
INSERT INTO gridwend_maps VALUES ('level', 1, 1, 1, 1, 0,
CAST('grid	square
cluster-size	8
quality	compact
origin	-16	32
' AS BLOB), 3156448885);
INSERT INTO gridwend_changes VALUES ('level', 1, CAST('' AS BLOB), 0,
CAST('change	upload
' AS BLOB), 56491880);

-- The match is folded up to version 5, and two changes follow.
INSERT INTO gridwend_maps VALUES ('match', 7, 1, 2, 5, 207,
CAST('grid	square
cluster-size	8
quality	compact
origin	-16	32
ttl-ms	3600000
source	level
' AS BLOB), 4024554063);
INSERT INTO gridwend_changes VALUES ('match', 5, CAST('' AS BLOB), 0,
CAST('change	edit
symbol	m	mud
set	0	1	1	1	m
' AS BLOB), 1599302160);
INSERT INTO gridwend_changes VALUES ('match', 6, CAST('tower' AS BLOB), 1287742530,
CAST('change	edit
symbol	@	wall
set	2	2	2	1	@
' AS BLOB), 2898403128);
INSERT INTO gridwend_changes VALUES ('match', 7, CAST('' AS BLOB), 0,
CAST('change	rules
terrain	ground	.G
terrain	mud	m
terrain	wall	@
agent	default	1
cost	ground	1
cost	mud	0.25
agent	large	2
cost	ground	1
diagonals	one-side	1.5
charge	mean
' AS BLOB), 3764846724);
INSERT INTO gridwend_leases VALUES ('match', 1798190000000);
INSERT INTO gridwend_receipts VALUES ('old', CAST('farewell' AS BLOB), 4096721356, 40, 1798190000000);
