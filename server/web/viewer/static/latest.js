import { mayPass } from "./failure.js";
import { oneAtATime } from "./tasks.js";

/** How long an answer may stand in for the next, so that a drag does not flicker. */
const GRACE_MS = 300;
const RETRY_MS = 1000;

/**
 * @template Q, A
 * @typedef {object} Asked
 * @property {Q} question
 * @property {string} key
 * @property {A} [answer]
 * @property {unknown} [error]
 * @property {boolean} [outdated] Whether another question took its place more than a moment ago.
 */

/**
 * Keeps an answer in step with a question that changes, and knows when it is not.
 * @template Q, A
 */
export class Latest {
  /** @type {Asked<Q, A> | undefined} */
  wanted;
  /** The last to be answered. @type {Asked<Q, A> | undefined} */
  answered;
  #onChange;
  #run;

  /**
   * @param {(question: Q) => Promise<A>} load After a failure that may pass, it is called again.
   * @param {() => void} onChange
   * @param {number} pause Milliseconds of rest after each load.
   */
  constructor(load, onChange, pause = 0) {
    this.#onChange = onChange;
    this.#run = oneAtATime(async () => {
      const asked = this.wanted;
      if (!asked || asked === this.answered) return;
      try {
        asked.answer = await load(asked.question);
        asked.error = undefined;
        if (this.wanted) this.answered = asked;
      } catch (error) {
        asked.error = error;
        if (mayPass(error)) setTimeout(this.#run, RETRY_MS);
      }
      onChange();
    }, pause);
  }

  /** The answer, unless it is out of date. */
  get current() {
    return this.answered?.outdated ? undefined : this.answered?.answer;
  }

  /**
   * @param {Q | undefined} question
   * @param {unknown[]} identity Questions with the same one, as JSON, have the same answer.
   */
  ask(question, identity = []) {
    const [before, key] = [this.wanted, JSON.stringify(identity)];
    if (question ? key === before?.key : !before) return;
    this.wanted = question ? { question, key } : undefined;
    if (!question) this.answered = undefined;
    if (before) setTimeout(() => this.#outdate(before), GRACE_MS);
    this.#run();
    this.#onChange();
  }

  /** @param {Asked<Q, A>} asked */
  #outdate(asked) {
    asked.outdated = true;
    if (asked === this.answered) this.#onChange();
  }
}
