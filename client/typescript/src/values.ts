/** A cell, or a unit's position. An answer leaves the floor out where it is 0. */
export type Point = readonly [x: number, y: number, floor?: number];

/** A rectangle of cells. An answer leaves the floor out where it is 0. */
export type Rect = readonly [x: number, y: number, width: number, height: number, floor?: number];

/** One cell, or a rectangle. */
export type Area = Point | Rect;

/** One area, or a list of them. */
export type Areas = Area | readonly Area[];

/** The two cells that a fence stands between. */
export type Fence = readonly [Point, Point];

/** One floor of a map. */
export interface Grid {
  width: number;
  height: number;
  /** The symbol of each cell's terrain, row by row: `".".charCodeAt(0)`, for one. */
  cells: Uint8Array;
  /** The editor's coordinates of cell 0,0. It is only kept and reported. */
  origin?: Point;
}

/** A floor to upload: a grid, or its rows as text. */
export type Cells = Grid | readonly string[];

export function pointAt(x: number, y: number, floor: number | undefined): Point {
  return floor ? [x, y, floor] : [x, y];
}
