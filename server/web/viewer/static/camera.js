import { clamp, contains, grown } from "./geometry.js";

const MAX_SCALE = 64;
/** @type {Rect} */
const NO_MAP = { x: 0, y: 0, width: 0.5, height: 0.5 };
/** The pixels along the canvas' edge, where panels may hide a point. */
const MARGIN = 70;

/** Maps the cells' plane to the canvas' CSS pixels. */
export class Camera {
  /** The map's point at the middle of the canvas. */
  center = { x: 0, y: 0 };
  /** Pixels a cell. */
  scale = 1;
  #isFitted = true;
  #bounds = NO_MAP;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
  }

  fit() {
    const bounds = this.#bounds;
    this.center = { x: bounds.x + bounds.width / 2, y: bounds.y + bounds.height / 2 };
    this.scale = this.#fittingScale();
    this.#isFitted = true;
  }

  /** Keeps its place only if the size is the same. @param {Rect} bounds */
  bound(bounds = NO_MAP) {
    if (bounds.width === this.#bounds.width && bounds.height === this.#bounds.height) return;
    this.#bounds = bounds;
    this.fit();
  }

  /** Pans to a point, unless it shows already. @param {Point} point */
  reveal(point) {
    if (this.#isFitted || contains(grown(this.view(), -MARGIN / this.scale), point)) return;
    this.center = point;
  }

  /** The centre's x and y and the scale, or undefined if they are as `fit` left them. */
  get placement() {
    return this.#isFitted ? undefined : [this.center.x, this.center.y, this.scale];
  }

  /** Goes as near to a placement as the map allows. @param {number[]} placement */
  place([x, y, scale]) {
    this.zoom(scale / this.scale);
    this.center = { x, y };
    this.pan(0, 0);
  }

  /** The part of the plane that shows, in cells and their fractions. @returns {Rect} */
  view() {
    const width = this.canvas.clientWidth / this.scale;
    const height = this.canvas.clientHeight / this.scale;
    return { x: this.center.x - width / 2, y: this.center.y - height / 2, width, height };
  }

  /** @param {Point} pixel */
  toMap(pixel) {
    const view = this.view();
    return { x: view.x + pixel.x / this.scale, y: view.y + pixel.y / this.scale };
  }

  /**
   * Slides the map by so many pixels, keeping some of it in view.
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    this.#isFitted = false;
    this.center = {
      x: clamp(this.center.x - dx / this.scale, 0, this.#bounds.width),
      y: clamp(this.center.y - dy / this.scale, 0, this.#bounds.height),
    };
  }

  /**
   * @param {number} factor
   * @param {Point} pixel The point that stays still.
   */
  zoom(factor, pixel = { x: this.canvas.clientWidth / 2, y: this.canvas.clientHeight / 2 }) {
    const before = this.toMap(pixel);
    this.scale = clamp(this.scale * factor, this.#fittingScale() / 2, MAX_SCALE);
    const after = this.toMap(pixel);
    this.pan((after.x - before.x) * this.scale, (after.y - before.y) * this.scale);
  }

  #fittingScale() {
    const { width, height } = this.#bounds;
    const scale = Math.min(this.canvas.clientWidth / width, this.canvas.clientHeight / height);
    return clamp(scale, 0.01, MAX_SCALE);
  }
}
