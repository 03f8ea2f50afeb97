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
      await task().catch(showError);
      await sleep(pause);
    }
    running = false;
  };
}
