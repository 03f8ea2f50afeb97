// The server's request rate and latency.

import { call } from "./api.js";
import { byId, element, formatDuration, setText } from "./page.js";

/** The chart's size in its own units: one across for each sample. */
const CHART = { width: 60, height: 20 };
const METHODS_SHOWN = 3;
/** Polling, and calls that stay open, would drown out the figures that matter. */
const LEFT_OUT = /^(GetMetrics|ListMaps|WatchMap)$|Health|Reflection/;

export class Traffic {
  /** Requests a second, oldest first. @type {number[]} */
  #rates = [];
  /** @type {Map<string, number>} */
  #counts = new Map();
  #sampledAt = 0;

  async sample() {
    const { methods } = await call("GetMetrics", {});
    const now = performance.now() / 1000;
    const rows = methods
      .filter(({ method }) => !LEFT_OUT.test(method))
      .map((row) => {
        const count = Number(row.requests);
        const before = this.#counts.get(row.method) ?? (this.#sampledAt ? 0 : count);
        return { ...row, count, rate: Math.max(0, count - before) / (now - this.#sampledAt) };
      });
    this.#counts = new Map(rows.map(({ method, count }) => [method, count]));
    this.#sampledAt = now;
    const total = rows.reduce((sum, { rate }) => sum + rate, 0);
    this.#rates = [...this.#rates.slice(-CHART.width), total];
    setText("rate", `${Math.round(total).toLocaleString("en")} requests a second`);
    this.#drawChart();
    showBusiest(rows);
  }

  #drawChart() {
    const peak = Math.max(1, ...this.#rates) * 1.15;
    const left = CHART.width + 1 - this.#rates.length;
    const line = this.#rates.map((rate, at) => `${left + at},${CHART.height * (1 - rate / peak)}`);
    const points = [`${left},${CHART.height}`, ...line, `${CHART.width},${CHART.height}`];
    byId("rate-chart", SVGPolygonElement).setAttribute("points", points.join(" "));
  }
}

/** @param {(MethodMetrics & {count: number, rate: number})[]} rows */
function showBusiest(rows) {
  const busiest = rows
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.rate - a.rate || b.count - a.count)
    .slice(0, METHODS_SHOWN);
  byId("methods", HTMLElement).replaceChildren(
    ...busiest.map(({ method, rate, p50Seconds, p99Seconds }) => {
      const texts = [method, rate.toFixed(0), ...[p50Seconds, p99Seconds].map(formatDuration)];
      return element("tr", {}, ...texts.map((text) => element("td", {}, text)));
    }),
  );
}
