// Cuts an upload into messages, and a download into floors.

import { decode } from "./decode";
import { encode } from "./encode";
import { InvalidArgumentError, malformed, mustBe } from "./errors";
import type { Link, MapInfo, Rules } from "./types";
import type { Cells, Fence, Grid } from "./values";
import { type Message, serialize } from "./wire";

const CELLS_IN_MESSAGE = 1 << 20;
const LINKS_IN_MESSAGE = 256;
const FENCES_IN_MESSAGE = 1 << 15;

/** One version of a map, whole. */
export interface MapContents {
  info: MapInfo;
  rules: Rules;
  /** From floor 0 up. */
  floors: Grid[];
  links: Link[];
  fences: Fence[];
}

function gridOfRows(rows: readonly string[], name: string): Grid {
  const width = rows[0]?.length ?? 0;
  rows.forEach((row, y) => {
    if (typeof row !== "string" || /[^ -~]/.test(row)) {
      throw mustBe(`row ${y} of ${name}`, "printable ASCII, with no line break", row);
    }
    if (row.length === width) return;
    throw new InvalidArgumentError(
      `row ${y} of ${name} has ${row.length} cells, and row 0 has ${width}`,
    );
  });
  return { width, height: rows.length, cells: Buffer.from(rows.join("")) };
}

function gridOf(floor: Cells, index: number): Grid {
  const name = `floor ${index}`;
  if (Array.isArray(floor)) return gridOfRows(floor, name);
  const { width, height, cells } = (floor ?? {}) as Grid;
  if (!(cells instanceof Uint8Array)) {
    throw mustBe(name, "an array of rows, or {width, height, cells} with a Uint8Array", floor);
  }
  if (cells.length === width * height) return floor as Grid;
  throw new InvalidArgumentError(`${name} is ${width}x${height}, but has ${cells.length} cells`);
}

/** @internal `header` has the options of a MapHeader, but for the floors' sizes. */
export function uploadMessages(
  floors: readonly Cells[],
  { links, fences, ...header }: Message,
): Uint8Array[] {
  const grids = floors.map(gridOf);
  const sizes = grids.map(({ width, height, origin }) => ({ width, height, origin }));
  sizes[0].origin ??= header.origin as Grid["origin"];
  const messages: Message[] = [
    { header: encode("MapHeader", { ...header, ...sizes[0], upperFloors: sizes.slice(1) }) },
  ];
  const cut = (
    length: number,
    size: number,
    piece: (from: number, to: number) => Message,
  ): void => {
    for (let from = 0; from < length; from += size) messages.push(piece(from, from + size));
  };
  for (const { cells } of grids) {
    cut(cells.length, CELLS_IN_MESSAGE, (from, to) => ({ cells: [cells.subarray(from, to)] }));
  }
  const world = encode("UploadMapRequest", { links: links ?? [], fences: fences ?? [] });
  const allLinks = world.links as Message[];
  cut(allLinks.length, LINKS_IN_MESSAGE, (from, to) => ({ links: allLinks.slice(from, to) }));
  const packed = world.fences as Record<string, number[]>;
  cut(packed.coordinates.length / 4, FENCES_IN_MESSAGE, (from, to) => ({
    fences: {
      coordinates: packed.coordinates.slice(4 * from, 4 * to),
      floors: packed.floors.slice(2 * from, 2 * to),
    },
  }));
  return messages.map((message) => serialize("UploadMapRequest", message));
}

/** @internal */
export function contentsOf(download: Message): MapContents {
  type Download = Omit<MapContents, "info" | "floors"> & { map: MapInfo; cells: Uint8Array };
  const { map: info, cells, ...rest } = decode<Download>("DownloadMapResponse", download);
  let end = 0;
  const floors = [info, ...info.upperFloors].map(({ width, height, origin }) => {
    const start = end;
    end += width * height;
    return { width, height, cells: cells.slice(start, end), origin };
  });
  if (end !== cells.length) throw malformed(`${cells.length} cells, for a map of ${end}`);
  return { info, floors, ...rest };
}
