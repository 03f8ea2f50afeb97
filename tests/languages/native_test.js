// native_test.py runs this, with the map "m" on the server at $SERVER. It must end by itself,
// though it leaves its client open.

import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { CancelledError, Client, InvalidArgumentError } from "gridwend";

const NEVER = 2 ** 52;
const [START, GOAL] = [
  [0, 0],
  [2, 0],
];
const client = new Client(process.env.SERVER);
const map = client.map("m");

process.on("warning", assert.ifError);

async function waitForWaits(count) {
  while ((await client.metrics()).values.waits !== count) await sleep(20);
}

test("fields are typed arrays, and can be moved to a worker", async () => {
  const flow = await map.denseFlow(START, { withCosts: true });
  const moved = structuredClone(flow, { transfer: [flow.steps.buffer, flow.costs.buffer] });
  assert.deepEqual(moved.steps, Uint8Array.of(4, 3, 3, 1, 255, 1));
  assert.deepEqual(moved.costs, Float32Array.of(0, 1, 2, 1, Infinity, 3));
  assert.deepEqual((await map.range(START, 1)).costs, Float64Array.of(0, 1, 1));
});

test("a download can be uploaded", async () => {
  await map.edit([], { links: [{ name: "hop", start: [0, 1], end: [2, 1], cost: 9 }] });
  const { info, floors, ...rest } = await map.download();
  const copy = client.map("copy");
  const fractions = [];
  await copy.upload(floors[0], { ...rest, progress: (done) => fractions.push(done) });
  assert.deepEqual({ ...(await copy.download()), info }, { info, floors, ...rest });
  assert.equal(fractions.at(-1), 1);
});

test("a rules file is taken as it is", async () => {
  const rules = { terrains: { a: "." }, agents: { b: { costs: { a: 1 } } }, diagonal_cost: 2 };
  await client.map("file").upload(["."], { rules });
  assert.equal((await client.map("file").info()).rules.diagonalCost, 2);
});

test("a value of the wrong kind rejects, and is not thrown", async () => {
  const calls = [
    map.path({ x: 0, y: 0 }, GOAL),
    map.path(START, GOAL, { timeoutMs: "soon" }),
    map.path(START, GOAL, { timeout: 5 }),
    map.path(START, GOAL, { ownAgent: { costs: new Map([["ground", 1]]) } }),
    map.path(START, GOAL, new AbortController()),
    map.path(START, GOAL, { signal: new AbortController(), timeoutMs: 1 }),
    map.crowd([Object.create({ start: START, goal: GOAL })], 1),
    map.edit([], { request_id: "a" }),
    client.isServing({ timeout: 3 }),
    map.range(START),
    map.nearest([NaN, 0]),
    map.verify([START, undefined]),
    map.upload("..."),
    map.upload({ width: 1, height: 1, cells: Uint16Array.of(46) }),
    map.edit([], { unlink: ["\ud800"] }),
  ];
  await Promise.all(calls.map((call, i) => assert.rejects(call, InvalidArgumentError, `${i}`)));
});

test("a mistake in the TLS options is refused", () => {
  for (const tls of [{ servername: "paths.test" }, Buffer.from("secret"), "secret"]) {
    assert.throws(
      () => new Client(process.env.SERVER, { tls }),
      (error) => error instanceof InvalidArgumentError && !/secret|73 65/.test(error.message),
    );
  }
});

test("a call that has ended leaves no listener on its signal", async () => {
  const { signal } = new AbortController();
  await Promise.all([map.path(START, GOAL, { signal }), map.info({ signal })]);
  assert.deepEqual(getEventListeners(signal, "abort"), []);
});

test("a path survives JSON", async () => {
  const path = await map.path(START, GOAL, { turn: 1 });
  assert.deepEqual(JSON.parse(JSON.stringify(path)), { ...path, turnEnds: [1, 2] });
});

test("one signal cancels many calls, and gives its reason", async () => {
  const order = new AbortController();
  const options = { minVersion: NEVER, signal: order.signal };
  const calls = Array.from({ length: 20 }, () => map.nearest(START, options));
  await waitForWaits(20);
  order.abort("the unit died");
  calls.push(map.path(START, GOAL, options), map.edit([], { signal: order.signal }));
  const cancelled = { name: "CancelledError", cause: "the unit died" };
  await Promise.all(calls.map((call) => assert.rejects(call, cancelled)));
  await waitForWaits(0);
});

test("leaving a watch stops it", async () => {
  for await (const change of map.watch()) {
    assert.equal(change.kind, "started");
    await waitForWaits(1);
    break;
  }
  await waitForWaits(0);

  const changes = map.watch();
  await changes.next();
  const pending = changes.next();
  await changes.return();
  assert.equal((await pending).done, true);
  await waitForWaits(0);
});

test("closing ends unfinished calls", async () => {
  const other = new Client(process.env.SERVER);
  const changes = other.map("m").watch();
  await changes.next();
  const calls = [changes.next(), other.map("m").path(START, GOAL, { minVersion: NEVER })];
  await waitForWaits(2);
  other.close();
  calls.push(other.maps());
  await Promise.all(calls.map((call) => assert.rejects(call, CancelledError)));
});

test("a tick may ask for more than the server reads at once", async () => {
  const xs = Array.from({ length: 20_000 }, (_, i) => i % 3);
  const paths = await Promise.all(xs.map((x) => map.path(START, [x, 0], { timeoutMs: Infinity })));
  assert.deepEqual(
    paths.map(({ cost }) => cost),
    xs,
  );
});
