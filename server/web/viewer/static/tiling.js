// All that follows from the cells' shape. They lie on a plane, where the centres of two that share
// a side are 1 apart.

import { clamp, plus, sidesOfPolygon, snapped } from "./geometry.js";
import { Hexagons } from "./hexagons.js";

/**
 * A side of a cell, from the cell's centre. The neighbour's centre is at `normal`.
 * @typedef {{normal: Point, from: Point, to: Point}} Side
 */

/**
 * @typedef {object} Tiling
 * @property {Side[]} sides In order round the cell.
 * @property {[Point, Point]} axes The steps that the clusters' borders run along.
 * @property {number} motifSize The side of a square that a cell has room for.
 * @property {(cell: Point) => Point} centerOf
 * @property {(point: Point) => Point} cellAt
 * @property {(cells: Rect) => Rect} extentOf The part of the plane around them.
 * @property {(part: Rect) => Rect} cellsIn All that touch a part of the plane, and maybe more.
 * @property {(from: Point, to: Point) => number} stepsBetween
 * @property {(position: Point, size: number) => Rect[]} footprint
 * @property {(position: Point, size: number) => Point} middleOf Of the footprint.
 * @property {(middle: Point, size: number, bounds: Rect) => Point} positionAt The nearest at which
 *   the footprint lies within the bounds, if there is one.
 * @property {(size: number) => number} spanOf The rows, or the columns, that a footprint takes.
 * @property {(size: number) => string} describeSize
 * @property {(cell: Point, width: number) => Rect[]} brushAt
 * @property {(corner: Point, side: Side, depth: number) => Point} inset The inner corner of a band
 *   along a side.
 * @property {(pen: CanvasPath, cells: Rect) => void} trace
 * @property {(pen: CanvasRenderingContext2D, image: HTMLCanvasElement, area: Rect, view: Rect)
 *   => void} drawPixels Draws each pixel of the image as a cell of `area`.
 */

/** @type {Tiling} */
const SQUARES = {
  sides: sidesOfPolygon(4, 0),
  axes: [{ x: 1, y: 0 }, { x: 0, y: 1 }],
  motifSize: 1,
  centerOf: ({ x, y }) => ({ x: x + 0.5, y: y + 0.5 }),
  cellAt: ({ x, y }) => ({ x: Math.floor(x), y: Math.floor(y) }),
  extentOf: (cells) => cells,
  cellsIn: (part) => snapped(part, 1),
  stepsBetween: (from, to) => Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y)),
  footprint: ({ x, y }, size) => [{ x, y, width: size, height: size }],
  middleOf: ({ x, y }, size) => ({ x: x + size / 2, y: y + size / 2 }),
  positionAt: ({ x, y }, size, { width, height }) => ({
    x: clamp(Math.round(x - size / 2), 0, width - size),
    y: clamp(Math.round(y - size / 2), 0, height - size),
  }),
  spanOf: (size) => size,
  describeSize: (size) => `${size}×${size}`,
  brushAt: ({ x, y }, side) => SQUARES.footprint({ x: x - (side >> 1), y: y - (side >> 1) }, side),
  inset: (corner, { normal }, depth) => plus(corner, normal, -depth),
  trace: (pen, { x, y, width, height }) => pen.rect(x, y, width, height),
  drawPixels(pen, image, area) {
    pen.imageSmoothingEnabled = pen.getTransform().a < 2;
    pen.drawImage(image, area.x, area.y);
  },
};

/** @param {string} kind A GridKind of the API. @returns {Tiling} */
export function tilingOf(kind) {
  return kind.includes("HEX") ? new Hexagons(kind.endsWith("Q"), kind.includes("EVEN")) : SQUARES;
}
