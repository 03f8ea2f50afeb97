const GENERATION = 50_000;

/**
 * The highest version of each map that a client has been told of. It forgets a map once tens of
 * thousands of others have been noted since, by which time every replica has long caught up.
 */
export class SeenVersions {
  #recent = new Map<string, number>();
  #older = new Map<string, number>();

  get isEmpty(): boolean {
    return this.#recent.size === 0;
  }

  of(map: string): number {
    return this.#recent.get(map) ?? this.#older.get(map) ?? 0;
  }

  /** Returns the answer. */
  note<T extends { version: number }>(map: string, answer: T): T {
    if (this.#recent.size >= GENERATION) {
      this.#older = this.#recent;
      this.#recent = new Map();
    }
    this.#recent.set(map, Math.max(answer.version, this.of(map)));
    return answer;
  }
}
