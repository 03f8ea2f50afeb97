// The API's messages as protobuf.js has them. client/schema/api.py explains the schema.

import { Field, Root, Type } from "protobufjs/light";

import generated from "./schema.json";

export interface FieldSchema {
  name: string;
  number: number;
  type: string;
  repeated?: boolean;
  key?: string;
  form?: string;
}

export type Method = keyof typeof generated.methods;
export type Message = Record<string, unknown>;

export const schema = generated as unknown as {
  methods: Record<Method, [request: string, response: string, boolean, boolean]>;
  enums: Record<string, (string | null)[] | undefined>;
  messages: Record<string, FieldSchema[]>;
};

function wireField({ name, number, type, repeated, form }: FieldSchema): Field {
  if (form === "raw") return new Field(name, number, "bytes", "repeated");
  const wireType = type in schema.enums ? "int32" : type;
  return new Field(name, number, wireType, repeated ? "repeated" : "optional", { packed: true });
}

const root = new Root();
for (const [name, fields] of Object.entries(schema.messages)) {
  root.add(fields.reduce((type, field) => type.add(wireField(field)), new Type(name)));
}
root.resolveAll();

export function serialize(type: string, message: Message): Uint8Array {
  return (root.get(type) as Type).encode(message).finish();
}

export function parse(type: string, bytes: Uint8Array): Message {
  return (root.get(type) as Type).decode(bytes) as unknown as Message;
}

/** Adds a later piece of a reply: lists go on, and other values are those of the first piece. */
export function merge(whole: Message, piece: Message): void {
  for (const [name, value] of Object.entries(piece)) {
    const before = whole[name];
    if (!Object.hasOwn(whole, name)) whole[name] = value;
    else if (Array.isArray(value)) for (const item of value) (before as unknown[]).push(item);
    else if (typeof value === "object") merge(before as Message, value as Message);
  }
}

/** A 64-bit field is a Long. Versions and counts stay far below 2^53. */
export function toNumber(value: unknown): number {
  return typeof value === "number" ? value : (value as { toNumber(): number }).toNumber();
}
