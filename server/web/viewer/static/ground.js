import { Bitmap } from "./bitmap.js";
import { clamp, enclose, forEachCell, grown, intersect, isEmpty, snapped } from "./geometry.js";
import { drawDetail, noise } from "./motifs.js";
import { contextOf, element } from "./page.js";

/** @import { Level } from "./level.js" */
/** @typedef {{area: Rect, canvas: HTMLCanvasElement, stale: boolean}} Tile */

const TILE_PIXELS = 256;
const MIN_DETAIL_SCALE = 5;
const MILLISECONDS_A_FRAME = 6;
const SPARE_TILES = 256;

/**
 * Draws a floor's terrain. From afar that is one bitmap, so a frame costs the same on any map.
 * Close up, detailed tiles go over it, and only a few of those are made in each frame.
 */
export class Ground {
  /** The least recently drawn come first. @type {Map<string, Tile>} */
  #tiles = new Map();

  /** @param {Level} level @param {number} floor */
  constructor(level, floor) {
    this.level = level;
    this.bounds = level.floors[floor].bounds;
    this.bitmap = new Bitmap(level.tiling, this.bounds);
    this.refresh([this.bounds]);
  }

  /** Takes up a change to the level's cells. @param {Area[]} onAnyFloor */
  refresh(onAnyFloor) {
    const areas = onAnyFloor.filter(({ floor }) => floor === this.bounds.floor);
    if (areas.length === 0) return;
    for (const area of areas) {
      forEachCell(area, (x, y) => {
        const { color } = this.level.looks[this.level.at(x, y, area.floor)];
        this.bitmap.set(x, y, color, 1, 0.98 + 0.04 * noise(x, y));
      });
    }
    const changed = /** @type {Rect[]} */ (areas).reduce(enclose);
    this.bitmap.flush(changed);
    const shaded = this.level.tiling.extentOf(grown(changed, 1));
    for (const tile of this.#tiles.values()) tile.stale ||= !isEmpty(intersect(tile.area, shaded));
  }

  /**
   * Returns whether it is complete. If not, another frame will add more detail.
   * @param {CanvasRenderingContext2D} pen
   * @param {Rect} view
   */
  draw(pen, view) {
    this.bitmap.draw(pen, view);
    const scale = pen.getTransform().a;
    if (scale < MIN_DETAIL_SCALE * devicePixelRatio) return true;
    const side = TILE_PIXELS / clamp(2 ** Math.ceil(Math.log2(scale)), 8, 128);
    const covered = snapped(intersect(view, this.level.tiling.extentOf(this.bounds)), side);
    const deadline = performance.now() + MILLISECONDS_A_FRAME;
    let complete = true;
    pen.imageSmoothingEnabled = true;
    for (let y = covered.y; y < covered.y + covered.height; y += side) {
      for (let x = covered.x; x < covered.x + covered.width; x += side) {
        const tile = this.#tile({ x, y, width: side, height: side }, deadline);
        if (tile) pen.drawImage(tile.canvas, x, y, side, side);
        else complete = false;
      }
    }
    for (const key of this.#tiles.keys()) {
      if (this.#tiles.size <= (covered.width * covered.height) / side ** 2 + SPARE_TILES) break;
      this.#tiles.delete(key);
    }
    return complete;
  }

  /**
   * Undefined if the tile has to be made and the frame's time is up.
   * @param {Rect} area
   * @param {number} deadline
   */
  #tile(area, deadline) {
    const key = `${area.x},${area.y},${area.width}`;
    let tile = this.#tiles.get(key);
    this.#tiles.delete(key);
    if (!tile || tile.stale) {
      if (performance.now() > deadline) return undefined;
      tile = { area, canvas: this.#render(area), stale: false };
    }
    this.#tiles.set(key, tile);
    return tile;
  }

  /** @param {Rect} area */
  #render(area) {
    const canvas = element("canvas", { width: TILE_PIXELS, height: TILE_PIXELS });
    const pen = contextOf(canvas);
    pen.scale(TILE_PIXELS / area.width, TILE_PIXELS / area.width);
    pen.translate(-area.x, -area.y);
    const cells = intersect(this.level.tiling.cellsIn(area), this.bounds);
    forEachCell(cells, (x, y) => drawDetail(pen, this.level, { x, y, floor: this.bounds.floor }));
    return canvas;
  }
}
