// Runs steps through the TypeScript package. driving.py has the protocol.

import { createInterface } from "node:readline";

import { Client, GridwendError } from "gridwend";

const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const snake = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const SECONDS = ["timeout", "retry_for", "resume_for"];

function toNative(value) {
  if (Array.isArray(value)) return value.map(toNative);
  if (typeof value !== "object" || value === null) return value;
  const entryOf = ([key, item]) => {
    if (SECONDS.includes(key)) return [`${camel(key)}Ms`, item * 1000];
    if (key === "cells") return [key, Buffer.from(item)];
    return key === "costs" || key === "terrains" ? [key, item] : [camel(key), toNative(item)];
  };
  return Object.fromEntries(Object.entries(value).map(entryOf));
}

function toData(value, key) {
  if (key === "cells") return Buffer.from(value).toString();
  if (value === Infinity) return "inf";
  if (typeof value !== "object" || value === null) return value ?? null;
  if (Symbol.iterator in value) return Array.from(value, (item) => toData(item));
  return Object.fromEntries(Object.entries(value).map(([k, item]) => [snake(k), toData(item, k)]));
}

let client, watch;

async function perform({ call, map, args, options, cancel_after, then }) {
  const given = toNative(options);
  if (call === "connect") {
    client?.close();
    client = new Client(args[0], given);
    return null;
  }
  if (call === "next") return (await watch.next()).value;
  if (cancel_after) given.signal = AbortSignal.timeout(cancel_after * 1000);
  const target = camel(call) in client ? client : client.map(map);
  const result = await target[camel(call)](...toNative(args), given);
  if (call === "watch") watch = result;
  if (!then) return result;
  const found = Object.entries(then).flatMap(([name, all]) =>
    all.map((argument) => result[camel(name)](argument)),
  );
  return found.map((item) => (item === -1 ? null : item));
}

function outcomeOf(result) {
  if (result instanceof GridwendError) {
    return { code: result.code, class: result.name, message: result.message };
  }
  if (result instanceof Error) throw result;
  return Array.isArray(result) ? result.map(outcomeOf) : toData(result);
}

for await (const line of createInterface({ input: process.stdin })) {
  const results = await Promise.all(JSON.parse(line).map((step) => perform(step).catch((e) => e)));
  console.log(JSON.stringify(results.map(outcomeOf)));
}
client?.close();
