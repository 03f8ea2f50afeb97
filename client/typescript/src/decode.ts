// Turns a whole reply into the plain objects of types.ts.

import { camelCase } from "./encode";
import { malformed } from "./errors";
import { type Point, pointAt } from "./values";
import { type FieldSchema, type Message, parse, schema, toNumber } from "./wire";

type Convert = (value: never) => unknown;
type Getter = (message: Message, plain: Message) => void;
type Numbers = Record<string, number>;

function unpacked(message: Message): Point[] {
  const { coordinates, floors } = message as Record<string, number[]>;
  const points = new Array<Point>(coordinates.length >> 1);
  for (let i = 0; i < points.length; ++i) {
    points[i] = pointAt(coordinates[2 * i], coordinates[2 * i + 1], floors.length && floors[i]);
  }
  return points;
}

function fences(message: Message): [Point, Point][] {
  const cells = unpacked(message);
  return Array.from({ length: cells.length >> 1 }, (_, i) => [cells[2 * i], cells[2 * i + 1]]);
}

/** In a buffer of its own, so that it is aligned and can be moved to a worker. */
function joined(pieces: Uint8Array[]): ArrayBuffer {
  const whole = new Uint8Array(pieces.reduce((length, piece) => length + piece.length, 0));
  pieces.reduce((offset, piece) => (whole.set(piece, offset), offset + piece.length), 0);
  return whole.buffer;
}

const CONVERTERS: Record<string, Convert | undefined> = {
  Point: ({ x, y, floor }: Numbers) => pointAt(x, y, floor),
  Rect: ({ x, y, width, height, floor }: Numbers) =>
    floor ? [x, y, width, height, floor] : [x, y, width, height],
  Fences: fences,
  Duration: ({ seconds, nanos }: Numbers) => toNumber(seconds) + nanos / 1e9,
  int64: toNumber,
  uint64: toNumber,
};

const PACKED: Record<string, Convert | undefined> = {
  int32: (numbers: number[]) => new Int32Array(numbers),
  sint32: (numbers: number[]) => new Int32Array(numbers),
  uint32: (numbers: number[]) => new Uint32Array(numbers),
};

// The wire's floats are little-endian, as are the machines that gridwend supports.
const RAW: Record<string, Convert> = {
  bytes: (pieces: Uint8Array[]) => new Uint8Array(joined(pieces)),
  float: (pieces: Uint8Array[]) => new Float32Array(joined(pieces)),
  double: (pieces: Uint8Array[]) => new Float64Array(joined(pieces)),
  string: (pieces: Uint8Array[]) => Buffer.concat(pieces).toString(),
};

function spelling(type: string, number: number): string {
  // The API asks that a change of an unknown kind be taken as a replacement.
  const spelled = schema.enums[type]![number] ?? (type === "ChangeKind" && "replaced");
  if (!spelled) throw malformed(`the ${type} ${number}, which this client does not know`);
  return spelled;
}

function converterOf(type: string): Convert {
  if (type in schema.enums) return (number: number) => spelling(type, number);
  const nested: Convert = (message: Message) => decode(type, message);
  return CONVERTERS[type] ?? (type in schema.messages ? nested : (value) => value);
}

function byName(type: string): Convert {
  const [key, ...rest] = schema.messages[type];
  const entryOf = (message: Message): [unknown, unknown] => {
    const { [key.name]: name, ...fields } = decode<Message>(type, message);
    return [name, rest.length === 1 ? fields[rest[0].name] : fields];
  };
  return (messages: Message[]) => Object.fromEntries(messages.map(entryOf)) as unknown;
}

function listOf(type: string): Convert {
  const convert = converterOf(type);
  return PACKED[type] ?? ((items: never[]) => items.map(convert));
}

function getterOf({ name, type, repeated, key = name, form }: FieldSchema): Getter {
  const plainName = camelCase(key);
  if (form === "floors") return () => undefined;
  if (form === "points") return (message, plain) => (plain[key] = unpacked(message));
  if (form === "list")
    return (message, plain) => (plain[plainName] = [...(message[name] as number[])]);
  const empty = form === "inline" || type === "Fences" ? parse(type, new Uint8Array()) : null;
  if (form === "inline") {
    return (message, plain) => Object.assign(plain, decode(type, message[name] ?? empty));
  }
  const convert =
    form === "raw"
      ? RAW[type]
      : (form === "named" ? byName : repeated ? listOf : converterOf)(type);
  return (message, plain) => {
    const value = message[name] ?? empty;
    if (value !== null) plain[plainName] = convert(value as never);
  };
}

const getters = new Map<string, Getter[]>();

export function decode<T>(type: string, message: unknown): T {
  if (!getters.has(type)) {
    getters.set(type, schema.messages[type].filter(({ name }) => name !== "more").map(getterOf));
  }
  const plain: Message = {};
  for (const get of getters.get(type)!) get(message as Message, plain);
  return plain as T;
}
