// The server's request rate and latency.

import { call } from "./api.js";
import { byId, element, formatDuration, setText } from "./page.js";

/** The chart's size in its own units: one across for each sample. */
const CHART = { width: 60, height: 20 };
const METHODS_SHOWN = 3;
/** Polling, and calls that stay open, would drown out the figures that matter. */
const LEFT_OUT = /^(GetMetrics|ListMaps|WatchMap)$|Health|Reflection/;

/** @param {number} rate */
function formatRate(rate) {
  return Math.round(rate).toLocaleString("en");
}

export class Traffic {
  /** Requests a second, oldest first. @type {number[]} */
  #rates = [];
  /** @type {Map<string, number>} */
  #counts = new Map();
  #sampledAt = 0;

  /** @param {import("./api.js").Limits} limits */
  async sample(limits) {
    const { methods, values } = await call("GetMetrics", {}, limits);
    const now = performance.now() / 1000;
    const rateOf = (/** @type {string} */ counter, /** @type {number} */ count) => {
      const before = this.#counts.get(counter) ?? (this.#sampledAt ? 0 : count);
      this.#counts.set(counter, count);
      return Math.max(0, count - before) / (now - this.#sampledAt);
    };
    const rows = methods
      .filter(({ method }) => !LEFT_OUT.test(method))
      .map((row) => ({ ...row, rate: rateOf(row.method, Number(row.requests)) }));
    const paths = rateOf("paths", values.path_queries_total ?? 0);
    const requests = rows.reduce((sum, { rate }) => sum + rate, 0);
    this.#sampledAt = now;
    this.#rates = [...this.#rates.slice(-CHART.width), requests];
    setText("rate", `${formatRate(requests)} requests/s, ${formatRate(paths)} paths/s`);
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

/** @param {(MethodMetrics & {rate: number})[]} rows */
function showBusiest(rows) {
  const busiest = rows
    .filter(({ requests }) => Number(requests) > 0)
    .sort((a, b) => b.rate - a.rate || Number(b.requests) - Number(a.requests))
    .slice(0, METHODS_SHOWN);
  byId("methods", HTMLElement).replaceChildren(
    ...busiest.map(({ method, rate, p50Seconds, p99Seconds }) => {
      const texts = [method, formatRate(rate), ...[p50Seconds, p99Seconds].map(formatDuration)];
      return element("tr", {}, ...texts.map((text) => element("td", {}, text)));
    }),
  );
}
