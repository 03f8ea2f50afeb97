import { collect, stream } from "./api.js";
import { describe, hasStatus, mayPass } from "./failure.js";
import { Level } from "./level.js";
import { showError } from "./page.js";
import { sleep } from "./tasks.js";

/** @import { Change } from "./level.js" */

/**
 * @typedef {object} LevelObserver
 * @property {(level: Level) => void} loaded A new copy has come, after changes that are not known.
 * @property {(level: Level) => void} rulesSet A new copy has the same contents.
 * @property {(change: Change) => void} edited The copy has moved on by one version.
 * @property {() => void} missing There is no such map. It is loaded if it comes.
 * @property {(inStep: boolean) => void} watching Whether changes now arrive as they happen.
 */

/**
 * Keeps a copy of one map up to date. After a pause or a lost connection it resumes from the copy's
 * version, so the observer still hears of every edit.
 */
export class Follower {
  /** @type {Level | undefined} */
  #level;
  #running = new AbortController();

  /** @param {string} map @param {LevelObserver} observer */
  constructor(map, observer) {
    this.map = map;
    this.observer = observer;
  }

  pause() {
    this.#running.abort();
    this.observer.watching(false);
  }

  /** Replaces a watch that may have died. A download goes on, since it has a time limit. */
  restart() {
    if (this.#level && !this.#running.signal.aborted) this.resume();
  }

  async resume() {
    this.pause();
    this.#running = new AbortController();
    const { signal } = this.#running;
    while (!signal.aborted) {
      const error = await this.#follow(signal).catch((thrown) => thrown);
      if (signal.aborted) return;
      const isMissing = hasStatus(error, "NOT_FOUND");
      if (error && !mayPass(error)) this.#level = undefined;
      if (isMissing) this.observer.missing();
      else if (error && !mayPass(error)) showError(describe("load the map", error));
      this.observer.watching(isMissing);
      await sleep(error ? 1000 : 100);
    }
  }

  /** @param {AbortSignal} signal */
  async #follow(signal) {
    const { map, observer } = this;
    if (!this.#level) {
      const { messages } = await collect("DownloadMap", { map }, { signal });
      signal.throwIfAborted();
      this.#level = Level.from(messages);
      observer.loaded(this.#level);
    }
    let level = this.#level;
    /** A version is applied only once all of it has come. @type {Responses["WatchMap"][]} */
    const pieces = [];
    for await (const change of stream("WatchMap", { map, afterVersion: level.version }, signal)) {
      signal.throwIfAborted();
      if (change.kind === "CHANGE_KIND_STARTED") {
        observer.watching(true);
      } else if (change.kind === "CHANGE_KIND_RULES_SET") {
        this.#level = level = level.withRules(change.rules, change.version);
        observer.rulesSet(level);
      } else if (change.kind === "CHANGE_KIND_EDITED") {
        pieces.push(change);
        if (!change.more) observer.edited(level.apply(pieces.splice(0)));
      } else {
        this.#level = undefined;
        return;
      }
    }
  }
}
