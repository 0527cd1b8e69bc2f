/** A time limit that progress starts afresh. */
export class Deadline {
  readonly signal: AbortSignal;
  readonly #limitMs: number;
  readonly #timer: NodeJS.Timeout;
  #startedAt = performance.now();

  constructor(limitMs: number) {
    const controller = new AbortController();
    this.signal = controller.signal;
    this.#limitMs = limitMs;
    this.#timer = setTimeout(() => controller.abort(Object.assign(new Error(), { code: 'ETIMEDOUT' })), limitMs);
  }

  remainingMs(): number {
    return this.#startedAt + this.#limitMs - performance.now();
  }

  extend(): void {
    this.#timer.refresh();
    this.#startedAt = performance.now();
  }

  clear(): void {
    clearTimeout(this.#timer);
  }
}
