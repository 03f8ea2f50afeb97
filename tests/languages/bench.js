// The TypeScript package's part of bench.py. It prints the times of each way, in milliseconds.

import assert from "node:assert/strict";

import { Client } from "gridwend";

const [address, trips, shape, rounds] = JSON.parse(process.argv[2]);
const map = new Client(address).map("m");
const ask = (trip, pipelined) => map.path(...trip, { shape, pipelined });

const ways = {
  "at once": () => Promise.all(trips.map((trip) => ask(trip, true))),
  "unary, in turn": async () => {
    const paths = [];
    for (const trip of trips) paths.push(await ask(trip, false));
    return paths;
  },
  "unary, together": () => Promise.all(trips.map((trip) => ask(trip, false))),
};

const times = {};
for (let round = 0; round < rounds; ++round) {
  for (const [name, way] of Object.entries(ways)) {
    const began = performance.now();
    const paths = await way();
    (times[name] ??= []).push(performance.now() - began);
    assert(paths.every(({ status }) => status === "found"));
  }
}
console.log(JSON.stringify(times));
