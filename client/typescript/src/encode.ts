// Turns what a caller wrote into a message. protobuf.js would round or drop a bad value in silence,
// so each is checked here.

import { plain } from "./checks";
import { InvalidArgumentError, mustBe } from "./errors";
import { type FieldSchema, type Message, schema } from "./wire";

type Convert = (value: unknown, name: string) => unknown;
type Setter = (message: Message, value: unknown, name: string) => void;

export function camelCase(name: string): string {
  return name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}

const isInt32 = (value: unknown): boolean => typeof value === "number" && (value | 0) === value;

function checked(expected: string, fits: (value: unknown) => boolean): Convert {
  return (value, name) => {
    if (!fits(value)) throw mustBe(name, expected, value);
    return value;
  };
}

function list(value: unknown, name: string): unknown[] {
  if (!Array.isArray(value)) throw mustBe(name, "an array", value);
  return value;
}

function wholeNumbers(value: unknown, most: number, name: string, expected: string): number[] {
  const numbers = Array.isArray(value) ? (value as number[]) : [];
  // The floor, which comes last, may be undefined.
  const count = numbers.length - Number(numbers.length % 2 === 1 && numbers.at(-1) === undefined);
  let fits = count >= 2 && count <= most;
  for (let i = 0; fits && i < count; ++i) fits = isInt32(numbers[i]);
  if (!fits) throw mustBe(name, `${expected} in whole numbers`, value);
  return numbers;
}

function point(value: unknown, name: string): { x: number; y: number; floor?: number } {
  const [x, y, floor] = wholeNumbers(value, 3, name, "[x, y] or [x, y, floor]");
  return { x, y, floor };
}

function rect(value: unknown, name: string): Message {
  const numbers = wholeNumbers(value, 5, name, "a point or [x, y, width, height]");
  const [x, y, width, height, floor] = numbers;
  return numbers.length > 3 ? { x, y, width, height, floor } : { x, y, floor: numbers[2] };
}

function packed(value: unknown, name: string): Message {
  const points = Array.from(list(value, name), (item, i) => point(item, `${name}[${i}]`));
  const floors = points.map(({ floor }) => floor ?? 0);
  const coordinates = points.flatMap(({ x, y }) => [x, y]);
  return { coordinates, floors: floors.some(Boolean) ? floors : [] };
}

function fences(value: unknown, name: string): Message {
  const pairs = Array.from(list(value, name), (pair, i) => {
    if (!Array.isArray(pair) || pair.length !== 2) throw mustBe(`${name}[${i}]`, "two cells", pair);
    return pair as unknown[];
  });
  return packed(pairs.flat(), `the cells of ${name}`);
}

function duration(value: unknown, name: string): Message | undefined {
  if (value === Infinity) return undefined;
  if (typeof value !== "number" || !(Math.abs(value) < 2 ** 53)) {
    throw mustBe(name, "a number of seconds", value);
  }
  return { seconds: Math.trunc(value), nanos: Math.trunc((value % 1) * 1e9) };
}

const CONVERTERS: Record<string, Convert | undefined> = {
  Point: point,
  Rect: rect,
  Fences: fences,
  Duration: duration,
  bool: checked("true or false", (value) => typeof value === "boolean"),
  double: checked("a number", (value) => typeof value === "number"),
  int32: checked("a whole number", isInt32),
  uint64: checked("a whole number from 0", (value) => Number.isSafeInteger(value) && +value! >= 0),
  string: checked("text", (value) => typeof value === "string" && !/\p{Surrogate}/u.test(value)),
};

function converterOf(type: string): Convert {
  const spellings = schema.enums[type];
  if (!spellings) return CONVERTERS[type] ?? ((value, name) => encode(type, value, name));
  const expected = `one of "${spellings.slice(1).join('", "')}"`;
  return (value, name) => {
    const number = spellings.indexOf(value as string, 1);
    if (number < 0) throw mustBe(name, expected, value);
    return number;
  };
}

function namedList(type: string): Convert {
  const [key, ...rest] = schema.messages[type];
  const toKey = converterOf(key.type);
  const convert = converterOf(rest.length === 1 ? rest[0].type : type);
  return (value, name) =>
    Object.entries(plain(value, name)).map(([entryName, entry]) => {
      const converted = convert(entry, `${name}[${JSON.stringify(entryName)}]`);
      const fields = rest.length === 1 ? { [rest[0].name]: converted } : (converted as Message);
      return { ...fields, [key.name]: toKey(entryName, `a name in ${name}`) };
    });
}

function listOf(type: string): Convert {
  const convert = converterOf(type);
  return (value, name) => {
    const items = list(value, name);
    if (type === "Rect" && typeof items[0] === "number") return [convert(items, name)];
    return Array.from(items, (item, i) => convert(item, `${name}[${i}]`));
  };
}

function settersOfField(field: FieldSchema): [string, Setter][] {
  const { name: wireName, type, form } = field;
  if (form === "floors") return [];
  if (form === "inline") {
    return [...settersOf(type)].map(([key, set]) => [
      key,
      (message, value, name) => set((message[wireName] ??= {}) as Message, value, name),
    ]);
  }
  const convert = (form === "named" ? namedList : field.repeated ? listOf : converterOf)(type);
  const set: Setter = (message, value, name) => {
    if (form === "points") Object.assign(message, packed(value, name));
    else message[wireName] = convert(value, name);
  };
  const key = field.key ?? wireName;
  // Rules also take the API's spelling, so that a rules file can be passed as it is.
  const keys = schema.messages.Rules.includes(field) ? [key, camelCase(key)] : [camelCase(key)];
  return keys.map((each) => [each, set]);
}

const setters = new Map<string, Map<string, Setter>>();

function settersOf(type: string): Map<string, Setter> {
  if (!setters.has(type)) setters.set(type, new Map(schema.messages[type].flatMap(settersOfField)));
  return setters.get(type)!;
}

/** Throws InvalidArgumentError, which calls the value `name`. Undefined fields are left unset. */
export function encode(type: string, value: unknown, name = ""): Message {
  const known = settersOf(type);
  const given = plain(value, name || "the query");
  const message: Message = {};
  for (const key in given) {
    if (given[key] === undefined || given[key] === null) continue;
    const fullName = name ? `${name}.${key}` : key;
    const set = known.get(key);
    if (!set) throw new InvalidArgumentError(`unknown option ${JSON.stringify(fullName)}`);
    set(message, given[key], fullName);
  }
  return message;
}
