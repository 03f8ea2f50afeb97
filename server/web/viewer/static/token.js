// The bearer token. It is kept for this tab alone, and never put in an address.

import { byId } from "./page.js";

const STORAGE_KEY = "gridwend-token";

/** @type {Promise<void> | undefined} */
let openPrompt;

export function savedToken() {
  return sessionStorage.getItem(STORAGE_KEY) ?? "";
}

/**
 * Resolves when the prompt closes. Callers that ask at the same time share one prompt.
 * @param {string} reason
 */
export function askForToken(reason) {
  openPrompt ??= new Promise((resolve) => {
    const dialog = byId("sign-in", HTMLDialogElement);
    const input = byId("token", HTMLInputElement);
    byId("sign-in-note", HTMLElement).textContent =
      reason || "Enter one from the server's token file. A read-only token cannot paint.";
    input.value = "";
    dialog.returnValue = "";
    dialog.onclose = () => {
      if (dialog.returnValue) sessionStorage.setItem(STORAGE_KEY, input.value.trim());
      openPrompt = undefined;
      resolve();
    };
    dialog.showModal();
  });
  return openPrompt;
}
