// Usage: npx tsx examples/dungeon.ts [HOST:PORT]
// Teleporters, ledges, rivers, doors and a world that wraps around, from links and fences.

import { randomUUID } from "node:crypto";

import { Client, type Fence, type GridMap, type Link, type Point } from "gridwend";

async function addTeleporter(map: GridMap, name: string, start: Point, end: Point): Promise<void> {
  await map.edit([], { links: [{ name, start, end, cost: 0.5, twoWay: true }] });
}

async function cutPower(map: GridMap, name: string): Promise<void> {
  await map.edit([], { unlink: [name] });
}

async function addLedge(map: GridMap, y: number, width: number, jumpAt: number): Promise<void> {
  const fences = Array.from({ length: width }, (_, x): Fence => [[x, y], [x, y + 1]]);
  const jump: Link = { name: "jump", start: [jumpAt, y], end: [jumpAt, y + 1] };
  await map.edit([], { fences, links: [jump] });
}

async function addRiver(map: GridMap, banks: Fence[], [start, end]: Fence): Promise<void> {
  const ford: Link = { name: "ford", start, end, cost: 3, twoWay: true };
  await map.edit([], { fences: banks, links: [ford] });
}

async function setDoor(map: GridMap, name: string, door: Fence, agents: string[]): Promise<void> {
  const [start, end] = door;
  await map.edit([], { fences: [door], links: [{ name, start, end, twoWay: true, agents }] });
}

async function wrapAround(map: GridMap): Promise<void> {
  const { width, height } = await map.info();
  const links: Link[] = [];
  for (let y = 0; y < height; ++y) {
    links.push({ name: `wrap-${y}`, start: [width - 1, y], end: [0, y], twoWay: true });
  }
  await map.edit([], { links });
}

async function report(what: string, map: GridMap, [start, goal]: Point[]): Promise<void> {
  const { status, cost, links } = await map.path(start, goal, { agent: "red" });
  console.log(`${what}: ${status} ${cost} [${links.map(({ name }) => name).join()}]`);
}

async function main(address?: string): Promise<void> {
  const map = new Client(address).map(`dungeon-${randomUUID()}`);
  const walker = { costs: { ground: 1 } };
  const options = {
    rules: { terrains: { ground: ".", wall: "@" }, agents: { red: walker, blue: walker } },
    ttlSeconds: 600,
  };

  await map.upload(["..@.."], options);
  await addTeleporter(map, "pads", [1, 0], [3, 0]);
  await report("teleporter", map, [[0, 0], [4, 0]]);
  await cutPower(map, "pads");
  await report("without power", map, [[0, 0], [4, 0]]);

  await map.upload([".....", "....."], options);
  await addLedge(map, 0, 4, 0);
  await report("down the ledge", map, [[0, 0], [0, 1]]);
  await report("back up", map, [[0, 1], [0, 0]]);

  await map.upload(["....", "...."], { ...options, grid: "hex-odd-r" });
  const banks: Fence[] = [[[1, 0], [2, 0]], [[1, 1], [2, 0]], [[1, 1], [2, 1]]];
  await addRiver(map, banks, banks[0]);
  await report("river", map, [[0, 0], [3, 0]]);

  await map.upload(["...."], options);
  for (const owner of ["red", "blue"]) {
    await setDoor(map, "gate", [[1, 0], [2, 0]], [owner]);
    await report(`red at ${owner}'s door`, map, [[0, 0], [3, 0]]);
  }

  await map.upload(["............"], options);
  await wrapAround(map);
  await report("around the world", map, [[9, 0], [2, 0]]);
  await map.delete();
}

await main(process.argv[2]);
