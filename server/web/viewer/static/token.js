// The bearer token. It is kept for this tab alone, and never put in an address.

import { describe, hasStatus } from "./failure.js";
import { byId, setText } from "./page.js";

const TOKEN_KEY = "gridwend-token";
const CONSENT_KEY = "gridwend-plain-http";
const USUAL_REASON = "Enter one from the server's token file. A read-only token cannot paint.";

/** Whether this is plain HTTP to a host that is not loopback, so that others may read a token. */
const isExposed = !isSecureContext;

/** @type {Promise<void> | undefined} */
let openPrompt;

export function savedToken() {
  if (isExposed && !sessionStorage.getItem(CONSENT_KEY)) return "";
  return sessionStorage.getItem(TOKEN_KEY) ?? "";
}

export function isAskingForToken() {
  return openPrompt !== undefined;
}

/**
 * Resolves when the prompt closes. Callers that ask at the same time share one prompt.
 * @param {string | undefined} reason
 * @param {(token: string) => Promise<void>} check Until one passes, the saved token stays.
 */
export function askForToken(reason, check) {
  openPrompt ??= new Promise((resolve) => {
    const dialog = byId("sign-in", HTMLDialogElement);
    const input = byId("token", HTMLInputElement);
    const consent = byId("plain-http", HTMLInputElement);
    setText("sign-in-note", reason ?? USUAL_REASON);
    setText("plain-http-host", location.host);
    byId("plain-http-row", HTMLElement).hidden = !isExposed;
    consent.required = isExposed;
    input.value = "";
    dialog.onsubmit = async (event) => {
      event.preventDefault();
      if (isExposed && !consent.checked) return;
      const token = input.value.trim();
      try {
        await check(token);
        if (isExposed) sessionStorage.setItem(CONSENT_KEY, "meant");
        sessionStorage.setItem(TOKEN_KEY, token);
        dialog.close();
      } catch (error) {
        const refused = hasStatus(error, "UNAUTHENTICATED");
        setText("sign-in-note", refused ? "That token was refused." : describe("try it", error));
        input.select();
      }
    };
    dialog.onclose = () => {
      openPrompt = undefined;
      resolve();
    };
    dialog.showModal();
  });
  return openPrompt;
}
