import { describe } from "./failure.js";
import { showError } from "./page.js";

/** @param {number} milliseconds */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * Returns a function that starts `task`, or has it run once more if it is running. So a drag keeps
 * one request in flight however fast the pointer moves, and always ends on the last position.
 * @param {() => Promise<void>} task
 * @param {number} pause Milliseconds of rest after each run.
 */
export function oneAtATime(task, pause = 0) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      await task().catch((error) => showError(describe("update the view", error)));
      await sleep(pause);
    }
    running = false;
  };
}

/** Returns a function that runs each task given to it once those before have ended. */
export function inTurn() {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  /** @type {<T>(task: () => Promise<T>) => Promise<T>} */
  return (task) => {
    const result = last.then(task);
    last = result.catch(() => {});
    return result;
  };
}
