// The server's API over HTTP: a request in JSON, and one JSON message a line in reply. Every
// failure is an ApiError.

import { ApiError, asApiError } from "./failure.js";
import { askForToken, savedToken } from "./token.js";

/** @typedef {{signal?: AbortSignal, seconds?: number}} Limits `seconds` is for the whole reply. */

/** A little more than the server's own deadline. */
const USUAL_SECONDS = 65;

/**
 * @param {string} method
 * @param {object} request
 * @param {string} token
 * @param {Limits} limits
 */
async function send(method, request, token, { signal, seconds }) {
  const signals = [signal ?? [], seconds ? AbortSignal.timeout(1000 * seconds) : []].flat();
  return fetch(`v1/rpc/${method}`, {
    method: "POST",
    headers: {
      "Content-Type": "application/json",
      ...(token && { Authorization: `Bearer ${token}` }),
    },
    body: JSON.stringify(request),
    signal: AbortSignal.any(signals),
  }).catch((error) => Promise.reject(asApiError(error)));
}

/** @param {Response} response One that is not OK. */
async function refusalIn(response) {
  const { error } = await response.json().catch(() => ({}));
  const message = `the server, or a proxy before it, answered with HTTP status ${response.status}`;
  return new ApiError(error?.message ? error : { status: "UNKNOWN", message });
}

/** Asks for a token, and keeps it once the server has taken it. @param {string} [reason] */
export function signIn(reason) {
  return askForToken(reason, async (token) => {
    const response = await send("ListMaps", { pageSize: 1 }, token, { seconds: 10 });
    if (!response.ok) throw await refusalIn(response);
  });
}

/**
 * Sends a request, asking the user for a token until the server takes one.
 * @param {string} method
 * @param {object} request
 * @param {Limits} limits
 */
async function post(method, request, limits) {
  for (;;) {
    const token = savedToken();
    const response = await send(method, request, token, limits);
    if (response.ok) return response;
    const refusal = await refusalIn(response);
    if (response.status !== 401) throw refusal;
    if (token === savedToken()) await signIn(token ? "The token no longer works." : undefined);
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
  } catch (error) {
    throw asApiError(error);
  } finally {
    reader.cancel().catch(() => {});
  }
}

/**
 * Yields a method's responses as they come, for as long as they do.
 * @template {keyof Responses} M
 * @param {M} method
 * @param {object} request
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Responses[M]>}
 */
export async function* stream(method, request, signal) {
  yield* messagesOf(await post(method, request, { signal }));
}

/**
 * Gives all of a method's responses, and the time that the server spent working on the first.
 * @template {keyof Responses} M
 * @param {M} method
 * @param {object} request
 * @param {Limits} [limits]
 * @returns {Promise<{messages: Responses[M][], seconds: number}>}
 */
export async function collect(method, request, limits) {
  const response = await post(method, request, { seconds: USUAL_SECONDS, ...limits });
  const messages = [];
  for await (const message of messagesOf(response)) messages.push(message);
  if (messages.length === 0) throw asApiError(new SyntaxError());
  const timing = /work;dur=([^,;]+)/.exec(response.headers.get("Server-Timing") ?? "");
  return { messages, seconds: Number(timing?.[1]) / 1000 };
}

/**
 * Gives a unary method's response.
 * @template {keyof Responses} M
 * @param {M} method
 * @param {object} request
 * @param {Limits} [limits]
 */
export async function call(method, request, limits) {
  return (await collect(method, request, limits)).messages[0];
}
