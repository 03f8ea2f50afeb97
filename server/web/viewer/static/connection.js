// Whether the page shows the map as it is now.

import { byId, setText } from "./page.js";
import { state } from "./state.js";
import { isAskingForToken } from "./token.js";

/** How long the server may take over a poll, and a watch may take to start again. */
const PATIENCE_MS = 2000;

export class Connection {
  /** @type {"connecting" | "answering" | "no answer" | "no connection"} */
  #server = "connecting";
  #watching = true;
  #watchIsLate = false;
  #watchTimer = 0;

  /**
   * Judges the server by a poll. Gives whether it has just come back.
   * @param {Promise<unknown>} poll
   */
  async judge(poll) {
    const timer = setTimeout(() => this.#setServer("no answer"), PATIENCE_MS);
    const error = await poll.then(() => undefined, (thrown) => thrown);
    clearTimeout(timer);
    const wasAway = this.#server.startsWith("no ");
    const isSilent = error?.status === "DEADLINE_EXCEEDED";
    this.#setServer(!error ? "answering" : isSilent ? "no answer" : "no connection");
    return wasAway && !error;
  }

  /** @param {boolean} watching Whether the map's changes arrive as they happen. */
  setWatching(watching) {
    if (watching === this.#watching) return;
    this.#watching = watching;
    this.#watchIsLate = false;
    clearTimeout(this.#watchTimer);
    if (!watching) {
      this.#watchTimer = setTimeout(() => {
        this.#watchIsLate = true;
        this.#show();
      }, PATIENCE_MS);
    }
    this.#show();
  }

  /** @param {"answering" | "no answer" | "no connection"} server */
  #setServer(server) {
    this.#server = server;
    this.#show();
  }

  #show() {
    const isAway = this.#server.startsWith("no ");
    const answering = this.#watching ? "live" : "catching up";
    const status = this.#server === "answering" ? answering : this.#server;
    setText("connection", isAway && isAskingForToken() ? "needs a token" : status);
    byId("connection", HTMLElement).classList.toggle("live", status === "live");
    const cause = isAway ? "The server does not answer." : "The map's changes are not arriving.";
    const isStale = isAway || (this.#watchIsLate && state.level !== undefined);
    setText("stale", `${cause} What you see may be out of date.`);
    byId("stale", HTMLElement).hidden = !isStale || isAskingForToken();
    document.body.classList.toggle("stale", isStale);
  }
}
