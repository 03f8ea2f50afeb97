// The server's API over HTTP: a request in JSON, and one JSON message a line in reply.

import { askForToken, savedToken } from "./token.js";

/** The server's refusal of a request. */
export class ApiError extends Error {
  /** @param {{status: string, message: string}} error */
  constructor({ status, message }) {
    super(message);
    /** A canonical status code's name, such as NOT_FOUND. */
    this.status = status;
  }
}

/**
 * Sends a request, asking the user for a token until the server takes one.
 * @param {string} method
 * @param {object} request
 * @param {AbortSignal} [signal]
 */
async function post(method, request, signal) {
  for (;;) {
    const token = savedToken();
    const response = await fetch(`v1/rpc/${method}`, {
      method: "POST",
      headers: {
        "Content-Type": "application/json",
        ...(token && { Authorization: `Bearer ${token}` }),
      },
      body: JSON.stringify(request),
      signal,
    });
    if (response.ok) return response;
    const body = await response.json().catch(() => ({}));
    if (response.status !== 401) {
      throw new ApiError(body.error ?? { status: "UNKNOWN", message: `HTTP ${response.status}` });
    }
    if (token === savedToken()) await askForToken(token ? "That token was refused." : "");
  }
}

/** @param {Response} response */
async function* messagesOf(response) {
  if (!response.body) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  try {
    for (let done = false; !done; ) {
      const piece = await reader.read();
      done = piece.done;
      const lines = (piece.value ?? "\n").split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? "";
      for (const line of lines.filter((each) => each.trim())) {
        const message = JSON.parse(line);
        if (message.error) throw new ApiError(message.error);
        yield message;
      }
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}

/**
 * Yields a method's responses as they come.
 * @template {keyof Responses} M
 * @param {M} method
 * @param {object} request
 * @param {AbortSignal} [signal]
 * @returns {AsyncGenerator<Responses[M]>}
 */
export async function* stream(method, request, signal) {
  yield* messagesOf(await post(method, request, signal));
}

/**
 * Gives all of a method's responses, and the time that the server spent working on the first.
 * @template {keyof Responses} M
 * @param {M} method
 * @param {object} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<{messages: Responses[M][], seconds: number}>}
 */
export async function collect(method, request, signal) {
  const response = await post(method, request, signal);
  const messages = [];
  for await (const message of messagesOf(response)) messages.push(message);
  const timing = /work;dur=([^,;]+)/.exec(response.headers.get("Server-Timing") ?? "");
  return { messages, seconds: Number(timing?.[1]) / 1000 };
}

/**
 * Gives a unary method's response.
 * @template {keyof Responses} M
 * @param {M} method
 * @param {object} request
 */
export async function call(method, request) {
  return (await collect(method, request)).messages[0];
}
