import {
  along,
  clamp,
  forEachCell,
  grown,
  intersect,
  isEmpty,
  plus,
  sidesOfPolygon,
  snapped,
} from "./geometry.js";
import { blankLike, contextOf, element } from "./page.js";

/** @import { Tiling } from "./tiling.js" */

/** From a hexagon's centre to a corner. */
const RADIUS = 1 / Math.sqrt(3);
/** From one row of hexagons to the next. */
const PITCH = Math.sqrt(3) / 2;
/** With fewer pixels to a hexagon, a brick looks the same. With fewer still, so does a square. */
const PIXELS_FOR_CORNERS = 6;
const PIXELS_FOR_BRICKS = 2;
const PIXELS_FOR_LINES = 14;

/**
 * It works in rows. Where columns are shoved, x and y change places on the way in and out.
 * @implements {Tiling}
 */
export class Hexagons {
  motifSize = 0.8;
  #inColumns;
  #even;
  #scratch = element("canvas", {});

  /** @param {boolean} inColumns @param {boolean} shovesEven */
  constructor(inColumns, shovesEven) {
    this.#inColumns = inColumns;
    this.#even = Number(shovesEven);
    this.sides = sidesOfPolygon(6, inColumns ? Math.PI / 2 : 0);
    /** @type {[Point, Point]} */
    this.axes = [this.#turn({ x: 1, y: 0 }), this.#turn({ x: 0.5, y: PITCH })];
  }

  /** @param {Point} point */
  #turn({ x, y }) {
    return this.#inColumns ? { x: y, y: x } : { x, y };
  }

  /** @param {Rect} rect */
  #turnRect({ x, y, width, height }) {
    return this.#inColumns ? { x: y, y: x, width: height, height: width } : { x, y, width, height };
  }

  /** A cell's column, less its first axial coordinate. @param {number} row */
  #slantOf(row) {
    return (row + this.#even) >> 1;
  }

  /** @param {number} row */
  #shoveOf(row) {
    return ((row + this.#even) & 1) / 2;
  }

  /** @type {Tiling["centerOf"]} */
  centerOf(cell) {
    const { x, y } = this.#turn(cell);
    return this.#turn({ x: x + 0.5 + this.#shoveOf(y), y: RADIUS + y * PITCH });
  }

  /** @type {Tiling["cellAt"]} */
  cellAt(point) {
    const { x, y } = this.#turn(point);
    const above = Math.floor((y - RADIUS) / PITCH);
    const [upper, lower] = [above, above + 1].map((row) => {
      const column = Math.floor(x - this.#shoveOf(row));
      const gap = Math.hypot(x - column - 0.5 - this.#shoveOf(row), y - RADIUS - row * PITCH);
      return { x: column, y: row, gap };
    });
    return this.#turn(upper.gap <= lower.gap ? upper : lower);
  }

  /** @type {Tiling["extentOf"]} */
  extentOf(cells) {
    const { x, y, width, height } = this.#turnRect(cells);
    return this.#turnRect({
      x: x + (height > 1 ? 0 : this.#shoveOf(y)),
      y: y * PITCH,
      width: width + (height > 1 ? 0.5 : 0),
      height: (height - 1) * PITCH + 2 * RADIUS,
    });
  }

  /** @type {Tiling["cellsIn"]} */
  cellsIn(part) {
    const { x, y, width, height } = this.#turnRect(part);
    const cells = grown({ x, y: y / PITCH, width, height: height / PITCH }, 0.5);
    return this.#turnRect(snapped(cells, 1));
  }

  /** @type {Tiling["stepsBetween"]} */
  stepsBetween(from, to) {
    const [a, b] = [this.#turn(from), this.#turn(to)];
    const [across, down] = [b.x - this.#slantOf(b.y) - a.x + this.#slantOf(a.y), b.y - a.y];
    return Math.max(Math.abs(across), Math.abs(down), Math.abs(across + down));
  }

  /** @type {Tiling["footprint"]} */
  footprint(position, size) {
    const [{ x, y }, span] = [this.#turn(position), this.spanOf(size)];
    return Array.from({ length: span }, (_, index) => {
      const row = y - size + 1 + index;
      const width = span - Math.abs(row - y);
      const first = x + this.#shoveOf(y) - this.#shoveOf(row) - (width - 1) / 2;
      return this.#turnRect({ x: first, y: row, width, height: 1 });
    });
  }

  /** @type {Tiling["middleOf"]} */
  middleOf(position) {
    return this.centerOf(position);
  }

  /** @type {Tiling["positionAt"]} */
  positionAt(middle, size, { width, height }) {
    const { x, y } = this.cellAt(middle);
    const within = (/** @type {number} */ at, /** @type {number} */ side) =>
      Math.min(clamp(at, size - 1, side - size), side - 1);
    return { x: within(x, width), y: within(y, height) };
  }

  /** @type {Tiling["spanOf"]} */
  spanOf(size) {
    return 2 * size - 1;
  }

  /** @type {Tiling["describeSize"]} */
  describeSize(size) {
    return `${3 * size * (size - 1) + 1}-hex`;
  }

  /** @type {Tiling["brushAt"]} */
  brushAt(cell, width) {
    return this.footprint(cell, Math.ceil(width / 2));
  }

  /** @type {Tiling["inset"]} */
  inset(corner, _, depth) {
    return along(corner, { x: 0, y: 0 }, depth);
  }

  /** @type {Tiling["trace"]} */
  trace(pen, cells) {
    forEachCell(cells, (x, y) => {
      const center = this.centerOf({ x, y });
      pen.moveTo(center.x + this.sides[0].from.x, center.y + this.sides[0].from.y);
      for (const { to } of this.sides) pen.lineTo(center.x + to.x, center.y + to.y);
    });
  }

  /**
   * The boxes round the hexagons of every second row do not overlap. So each lot of rows is drawn
   * as boxes and cut to shape with a stencil, which is work for each row and not for each cell.
   * @type {Tiling["drawPixels"]}
   */
  drawPixels(pen, image, area, view) {
    const scale = pen.getTransform().a;
    if (scale < PIXELS_FOR_BRICKS) {
      const { x, y, width, height } = this.extentOf(area);
      pen.imageSmoothingEnabled = true;
      return pen.drawImage(image, x, y, width, height);
    }
    const rows = this.#turnRect(intersect(area, this.cellsIn(view)));
    if (isEmpty(rows)) return;
    /** @type {(on: typeof pen, y: number, tall: number, stencil?: HTMLCanvasElement) => void} */
    const drawRow = (on, y, tall, stencil) => {
      const from = this.#turnRect({ ...rows, y, height: 1 });
      const corner = { x: rows.x + this.#shoveOf(y), y: RADIUS + y * PITCH - tall / 2 };
      const to = this.#turnRect({ ...corner, width: rows.width, height: tall });
      on.imageSmoothingEnabled = stencil !== undefined;
      if (stencil) return on.drawImage(stencil, to.x, to.y, to.width, to.height);
      const { x: left, y: top } = plus(from, area, -1);
      on.drawImage(image, left, top, from.width, from.height, to.x, to.y, to.width, to.height);
    };
    const end = rows.y + rows.height;
    if (scale < PIXELS_FOR_CORNERS) {
      for (let y = rows.y; y < end; y++) drawRow(pen, y, PITCH);
      return;
    }
    const stencil = this.#stencilOf(rows.width, scale);
    for (const first of [rows.y, rows.y + 1]) {
      const cutter = blankLike(pen, this.#scratch);
      for (let y = first; y < end; y += 2) drawRow(cutter, y, 1.5 * PITCH);
      cutter.globalCompositeOperation = "destination-out";
      for (let y = first; y < end; y += 2) drawRow(cutter, y, 2 * PITCH, stencil);
      pen.save();
      pen.resetTransform();
      pen.drawImage(this.#scratch, 0, 0);
      pen.restore();
    }
  }

  /**
   * A band as tall as two rows, with a row of hexagons cut out of its middle.
   * @param {number} count
   * @param {number} scale In pixels to a hexagon.
   */
  #stencilOf(count, scale) {
    const size = this.#turn({ x: count, y: 2 * PITCH });
    const [width, height] = [Math.ceil(size.x * scale), Math.ceil(size.y * scale)];
    const pen = contextOf(element("canvas", { width, height }));
    pen.fillRect(0, 0, width, height);
    pen.scale(width / size.x, height / size.y);
    const shift = this.#turn({ x: -this.#shoveOf(0), y: PITCH - RADIUS });
    pen.translate(shift.x, shift.y);
    this.trace(pen, this.#turnRect({ x: 0, y: 0, width: count, height: 1 }));
    pen.globalCompositeOperation = "destination-out";
    pen.fill();
    // The background shows through a faint line, which tells alike neighbours apart. Small
    // hexagons overlap instead, since lines so close would shimmer.
    if (scale >= PIXELS_FOR_LINES) {
      pen.globalCompositeOperation = "source-over";
      pen.globalAlpha = 0.1;
    }
    pen.lineWidth = (scale >= PIXELS_FOR_LINES ? 1.5 : 0.8) / scale;
    pen.stroke();
    return pen.canvas;
  }
}
