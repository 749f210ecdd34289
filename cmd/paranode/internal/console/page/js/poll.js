/** Repeats a job, never two at once, and rests while the tab is hidden. */
export class Poll {
  #timer = 0;
  #busy = false;
  #hurried = false;

  /**
   * @param {number} interval Milliseconds between the end of one run and the next.
   * @param {() => Promise<void>} job
   */
  constructor(interval, job) {
    this.interval = interval;
    this.job = job;
    document.addEventListener("visibilitychange", () => this.now());
  }

  /** Runs the job as soon as it can, and then goes on repeating it. */
  async now() {
    clearTimeout(this.#timer);
    this.#hurried = this.#busy;
    if (this.#busy || document.hidden) return;
    this.#busy = true;
    try {
      await this.job();
    } finally {
      this.#busy = false;
      this.#timer = setTimeout(() => this.now(), this.#hurried ? 0 : this.interval);
    }
  }
}
