// Usage: npx tsx examples/strategy.ts [HOST:PORT]
// The orders of a real-time strategy game.

import { randomUUID } from "node:crypto";

import { CancelledError, Client, GridwendError } from "gridwend";
import type { CrowdUnit, GridMap, Path, Point, Rect, Rules } from "gridwend";

const LEVEL = [
  "..........~~..........",
  "......................",
  "..........~~..........",
  "..........~~..........",
  "..........~~..........",
  "......................",
  "......................",
  "..........~~..........",
];
const RULES: Rules = {
  terrains: { grass: ".", water: "~", wall: "@" },
  agents: { worker: { costs: { grass: 1 } }, tank: { size: 2, costs: { grass: 1 } } },
};

interface Unit {
  agent: string;
  at: Point;
  route: Point[];
  order?: AbortController;
}

async function startMatch(client: Client, level: string): Promise<GridMap> {
  const { name } = await client.map(level).clone(`match-${randomUUID()}`, { ttlSeconds: 600 });
  return client.map(name);
}

async function orderMove(match: GridMap, unit: Unit, click: Point): Promise<void> {
  unit.order?.abort();
  unit.order = new AbortController();
  try {
    const path = await match.path(unit.at, click, {
      agent: unit.agent,
      snapStart: 3, // A building may have gone up on top of the unit.
      partial: true, // The click may be on a wall or an island.
      shape: "any-angle",
      signal: unit.order.signal,
    });
    unit.route = path.points;
  } catch (error) {
    if (!(error instanceof CancelledError)) throw error;
  }
}

function planAttack(match: GridMap, unit: Unit, building: Rect, turret: Rect): Promise<Path> {
  return match.path(unit.at, building, {
    agent: unit.agent,
    radius: 3, // The weapon's range.
    radiusFrom: "footprint",
    avoided: [{ area: turret, factor: 5 }],
  });
}

async function nearestMine(match: GridMap, worker: Point, mines: Rect[]): Promise<Rect | null> {
  const path = await match.path(worker, mines, { agent: "worker", radius: 1, shape: "none" });
  return path.status === "found" ? mines[path.goalIndex] : null;
}

async function travelCosts(match: GridMap, workers: Point[], jobs: Point[]): Promise<number[][]> {
  const matrix = await match.matrix(workers, jobs, { agent: "worker" });
  return matrix.rows.map((row) => [...row]);
}

async function* march(match: GridMap, army: CrowdUnit[]): AsyncGenerator<Point[]> {
  for (;;) {
    const plan = await match.crowd(army, 16);
    for (let tick = 1; tick <= plan.ticks; ++tick) yield plan.units.map((u) => u.points[tick]);
    if (plan.ticks < 16) return; // All are at rest.
    // New orders and new units go here.
    army = plan.units.map(({ points, state }, i) => ({ ...army[i], start: points.at(-1)!, state }));
  }
}

async function goAround(match: GridMap, heroes: Unit[], goal: Point, all: Rect[]): Promise<void> {
  const orders = heroes.map(({ agent, at }) => ({ agent, start: at, goals: goal }));
  const paths = await match.paths(orders, { occupied: all });
  paths.forEach((path, i) => (heroes[i].route = path instanceof GridwendError ? [] : path.points));
}

async function build(match: GridMap, site: Rect, units: Unit[]): Promise<Unit[]> {
  await match.edit([{ area: site, terrain: "wall" }]);
  const moving = units.filter(({ route }) => route.length > 0);
  const verdicts = await Promise.all(
    moving.map(({ agent, route }) => match.verify(route, { agent, anyAngle: true })),
  );
  return moving.filter((_, i) => !verdicts[i].valid);
}

async function play(match: GridMap): Promise<void> {
  const tank: Unit = { agent: "tank", at: [0, 0], route: [] };
  await Promise.all([orderMove(match, tank, [5, 5]), orderMove(match, tank, [20, 0])]);
  console.log(`the tank heads for ${tank.route.at(-1)?.join()}`);

  const attack = await planAttack(match, tank, [18, 0, 2, 2], [12, 0, 4, 4]);
  console.log(`the attack is ${attack.status}, from ${attack.end?.join()}`);

  const mine = await nearestMine(match, [9, 3], [[13, 3, 1, 1], [4, 3, 1, 1]]);
  console.log(`the nearest mine is at ${mine?.join()}`);
  const costs = await travelCosts(match, [[0, 1], [21, 1]], [[2, 1]]);
  console.log(`the job costs ${costs.join(" or ")}`);

  const army = LEVEL.flatMap((_, y): CrowdUnit[] => [
    { agent: "worker", start: [0, y], goal: [21, y] },
    { agent: "worker", start: [21, y], goal: [0, y] },
  ]);
  let positions: Point[] = [];
  for await (const tick of march(match, army)) positions = tick;
  const arrived = army.filter(({ goal }, i) => goal?.join() === positions[i].join());
  console.log(`${arrived.length} of ${army.length} units arrived`);

  const hero: Unit = { agent: "worker", at: [9, 1], route: [] };
  await goAround(match, [hero], [12, 1], [[9, 1, 1, 1], [10, 1, 1, 1]]);
  console.log(`the hero goes around in ${hero.route.length - 1} steps`);

  const stuck = await build(match, [10, 6, 2, 1], [tank, hero]);
  console.log(`the new wall stops: ${stuck.map(({ agent }) => agent).join()}`);
}

async function main(address?: string): Promise<void> {
  const client = new Client(address);
  const level = client.map(`level-${randomUUID()}`);
  await level.upload(LEVEL, { rules: RULES, ttlSeconds: 600 });
  const match = await startMatch(client, level.name);
  await play(match);
  await Promise.all([match.delete(), level.delete()]);
}

await main(process.argv[2]);
