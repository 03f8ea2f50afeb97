import { contextOf, element } from "./page.js";

/** @import { Rgb } from "./palette.js" */
/** @import { Tiling } from "./tiling.js" */

/** A picture of part of a map, with one pixel a cell. */
export class Bitmap {
  /** @param {Tiling} tiling @param {Rect} area */
  constructor(tiling, area) {
    this.tiling = tiling;
    this.area = area;
    this.canvas = element("canvas", { width: area.width, height: area.height });
    this.image = new ImageData(area.width, area.height);
  }

  /**
   * Shows after the next flush.
   * @param {number} x
   * @param {number} y
   * @param {Rgb} color
   * @param {number} opacity From 0 to 1.
   * @param {number} brightness
   */
  set(x, y, color, opacity, brightness = 1) {
    const at = 4 * ((y - this.area.y) * this.area.width + x - this.area.x);
    const { data } = this.image;
    data[at] = color[0] * brightness;
    data[at + 1] = color[1] * brightness;
    data[at + 2] = color[2] * brightness;
    data[at + 3] = 255 * opacity;
  }

  /** @param {Rect} part */
  flush(part = this.area) {
    const [x, y] = [part.x - this.area.x, part.y - this.area.y];
    contextOf(this.canvas).putImageData(this.image, 0, 0, x, y, part.width, part.height);
  }

  /** @param {CanvasRenderingContext2D} pen @param {Rect} view */
  draw(pen, view) {
    this.tiling.drawPixels(pen, this.canvas, this.area, view);
  }
}
