#!/usr/bin/env bash
# Runs each of the benchmarks' reports on a small generated map.
# Usage: reports_test.sh GRIDWEND_BENCH CLONE_MEMORY_BENCH
set -euo pipefail
bench=$1
clone_bench=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# A stand-in peer that claims 7 microseconds a query, and the scenario's own lengths.
cat >peer <<'PEER'
#!/bin/sh
[ "$1" = -run ] || exit 0
echo path_length,time_cost >result.csv
tail -n +2 "$3" | awk '{ print $9 ",7000" }' >>result.csv
PEER
chmod +x peer

expect() {
  local pattern=$1 output
  shift
  output=$("$bench" "$@")
  grep -Eq -- "$pattern" <<<"$output" || { echo "$*: no '$pattern' in: $output" >&2; exit 1; }
}

expect_refusal() {
  local pattern=$1 output
  shift
  if output=$("$bench" "$@" 2>&1) || ! grep -Eq -- "$pattern" <<<"$output"; then
    echo "$*: no refusal with '$pattern' in: $output" >&2
    exit 1
  fi
}

"$bench" generate 160 level.map --rules-out rules.json
expect '^\| level +\| +7\.0 \|' paths . --queries 20 --rounds 1 --peer mock=peer --chart chart.svg
grep -q '>mock<' chart.svg
expect '^\| level/hover ' paths level.map --rules rules.json --queries 20 --rounds 1
expect '^\| level +\| compact ' graph . --rules rules.json --queries 20
expect '^\| level ' edits . --queries 20 --seconds 0.1
expect '^\| dense flow, whole +\| +[0-9]' features . --queries 20 --rounds 1
expect '^\| level +\| +teleporters ' worlds . --queries 10 --rounds 1
expect '^\| level ' threads . --queries 20 --rounds 1 --seconds 0.1
expect '^\| path of 20 turns, hexagons +\| +four .*[0-9] \|' turns --queries 3 --rounds 1
expect '^\| 128 ' scale 64 128 --queries 20 --rounds 1
expect '^\| checkerboard +\| +70 ' hard 70 --queries 10 --rounds 1

printf '%s\n' 'type octile' 'height 2' 'width 4' map .... .... >yard.map
printf '%s\n' 'version 1' '0 yard.map 4 2 0 0 3 0 3' '0 yard.map 4 2 3 1 1 1 2' >yard.scen
printf '%s\n' 'map units' 'yard 2' >crowds.tsv
printf '%s\n' '#!/bin/sh' 'echo 10' >planner
chmod +x planner
expect '^\| yard +\| +2 \| +5 \|.* 0\.50 \|' crowds level.map --units 200 --rounds 1 \
  --instances crowds.tsv --peer mock=planner
rm yard.map

# A wall with a gap, which is then shut.
printf '%s\n' 'type patch' 'patches 2' 'patch 0' 'height 2' 'width 1' map @ T \
  'patch 1' 'height 1' 'width 2' map .@ >shut.patch
printf '%s\n' 'version 2' 'height 3' 'width 3' 'cost 1 octile' 'patch shut.patch' commands \
  'P 0 0 1 0' 'Q 0 0 0 2 0 6' 'P 1 1 0 2' 'Q 1 0 0 2 0 -1' 'Q 1 0 0 0 2 2' >shut.scen
expect '^\| shut +\| +2 \| +2 \| +3 \|.* 0\.02 \|' dynamic shut.scen --peer mock=peer
sed 's/ 6$/ 5/' shut.scen >wrong.scen
expect_refusal 'optimum should be 5' dynamic wrong.scen
sed 's/^P 1 1 0/P 1 7 0/' shut.scen >wrong.scen
expect_refusal 'cannot read' dynamic wrong.scen
expect_refusal 'no program at that path' paths . --queries 20 --peer absent=nothing
expect_refusal 'not in range 1 to' paths . --queries 0
printf '..\n..\n' >open.txt
echo '{"terrains": {"ground": "."}, "agents": {"a": {"costs": {"ground": 1}}}}' >open.json
expect_refusal 'crosses every terrain' edits open.txt --rules open.json
bench=$clone_bench expect '^uploads +2 ' level.map 3 2
