// Plays, pauses and seeks. It does one task at a time, and each new one abandons the last.

const BUSY_SECONDS = 0.03; // of work between two chances for the page to respond
const MOST_PIXELS = 3840 * 2160;
const FRAMES_IN_FLIGHT = 2; // more would put the picture behind the music
const LONGEST_LEAD = 0.1; // seconds
const MEASURING_SECONDS = 3; // for all the shots together
const SETTLE_SECONDS = 0.15; // after a seek, before refining, since another may follow

/** Thrown inside a task that another has replaced. */
class Abandoned extends Error {}

/** @returns {Promise<number>} */
function nextFrame() {
  return new Promise(requestAnimationFrame);
}

/** @param {number} seconds */
function sleep(seconds) {
  return new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
}

/**
 * @typedef {object} Display What the player tells the page.
 * @property {(state: "loading" | "paused" | "playing") => void} state
 * @property {(share: number) => void} progress
 * @property {(seconds: number) => void} time
 * @property {(isShown: boolean) => void} poster
 * @property {(error: unknown) => void} fail
 */

class Player {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {BakedPlan} baked
   * @param {Clock} clock
   * @param {Governor} governor
   * @param {Display} display
   */
  constructor(gl, baked, clock, governor, display) {
    this.gl = gl;
    this.baked = baked;
    this.clock = clock;
    this.governor = governor;
    this.display = display;
    this.executor = new Executor(gl, baked, [1, 1]);
    this.playback = new Playback(baked, (buffers) => this.executor.buffers.forget(buffers));
    this.wantsToPlay = false;
    this.isPrepared = false;
    this.showsPoster = true;
    this.hasFailed = false;
    this.task = {};
  }

  /** Get everything ready behind the poster. */
  standBy() {
    this.begin(async (pause) => {
      await this.prepareAll(pause);
      this.display.state("paused");
    });
  }

  play() {
    this.wantsToPlay = true;
    if (this.clock.time >= this.clock.duration) this.clock.seek(0);
    // Safari lets music start later only if it has once been started by a click.
    if (!this.isPrepared) void this.clock.start();
    this.clock.stop();
    this.begin(async (pause) => {
      if (!this.isPrepared) await this.prepareAll(pause);
      const task = this.task;
      void this.clock.start().then((isAllowed) => isAllowed || task !== this.task || this.pause());
      this.display.state("playing");
      await this.run(pause);
      this.clock.stop();
      this.wantsToPlay = false;
      this.setPoster(true);
      this.display.state("paused");
    });
  }

  /** @param {boolean} [isNew] whether the canvas shows another moment, or nothing */
  pause(isNew = false) {
    this.wantsToPlay = false;
    this.clock.stop();
    this.display.time(this.clock.time);
    this.begin((pause) => this.refine(pause, isNew));
  }

  /** @param {number} seconds */
  seek(seconds) {
    this.clock.seek(seconds);
    if (!this.wantsToPlay) this.pause(true);
  }

  /** Fit the canvas to its place, which has this many pixels. @param {Size} room */
  resize(room) {
    const limit = this.gl.getParameter(this.gl.MAX_TEXTURE_SIZE) / Math.max(...room);
    const shrink = Math.min(Math.sqrt(MOST_PIXELS / product(room)), limit, 1);
    const [width, height] = room.map((side) => Math.max(Math.round(side * shrink), 1));
    if (this.hasFailed || [width, height].join() === this.executor.size.join()) return;
    this.governor.resize(width * height);
    Object.assign(this.gl.canvas, { width, height });
    this.executor.resize([width, height]);
    this.playback.lose();
    if (!this.wantsToPlay && !this.showsPoster) this.pause(true);
  }

  /** @param {unknown} error */
  fail(error) {
    this.task = {};
    this.hasFailed = true;
    this.wantsToPlay = false;
    this.clock.stop();
    this.display.fail(error);
  }

  /**
   * A task awaits its `pause` often. That lets the page respond, and ends the task if it is over.
   * @typedef {(until?: Promise<unknown>) => Promise<void>} Pause
   * @param {(pause: Pause) => Promise<void>} work
   */
  begin(work) {
    if (this.hasFailed) return;
    const task = {};
    this.task = task;
    let paused = now();
    /** @type {Pause} */
    const pause = async (until) => {
      if (!until && now() < paused + BUSY_SECONDS) return;
      await (until ?? sleep(0));
      if (task !== this.task) throw new Abandoned();
      paused = now();
    };
    this.display.state("loading");
    work(pause).catch((error) => error instanceof Abandoned || this.fail(error));
  }

  /** @param {boolean} isShown */
  setPoster(isShown) {
    this.showsPoster = isShown;
    this.display.poster(isShown);
  }

  /**
   * @param {Pause} pause
   * @param {Draw[]} plan
   * @param {(share: number) => void} progress
   */
  async prepare(pause, plan, progress) {
    for (const [share, isWaiting] of this.executor.prepare(plan)) {
      progress(share);
      await pause(isWaiting ? sleep(0.01) : undefined);
    }
  }

  /** Compile and time every shot, so that no cut stalls. @param {Pause} pause */
  async prepareAll(pause) {
    const { baked, executor, governor, display } = this;
    const plan = baked.clips.flatMap((clip) => baked.warmUpPlan(clip));
    await this.prepare(pause, plan, (share) => display.progress(0.9 * share));
    const passages = [...new Map(baked.clips.map((clip) => [clip.passage, clip])).values()];
    const due = now() + MEASURING_SECONDS;
    for (const [index, clip] of passages.entries()) {
      const { buffers } = baked.header;
      const unseen = clip.frame(0).filter(({ targets: [target] }) => {
        return target !== SCREEN && !buffers[target].isState;
      });
      // From few pixels to more, while that is quick: a small picture overrates the cost of each.
      for (let scale = 1 / 8; scale <= 1 && now() < due && !clip.entry.isFullSize; scale *= 2) {
        const begun = now();
        executor.run(unseen, scale);
        executor.wait();
        const seconds = now() - begun;
        governor.calibrate(clip.passage, scale, seconds);
        if (seconds > governor.smooth) break;
      }
      display.progress(0.9 + (0.1 * index) / passages.length);
      await pause();
    }
    this.isPrepared = true;
  }

  /** @param {number} seconds */
  draw(seconds) {
    const clip = this.baked.clipAt(seconds);
    const scale = this.governor.scaleFor(clip.passage);
    this.executor.run(this.playback.follow(seconds), clip.entry.isFullSize ? 1 : scale);
    this.setPoster(false);
  }

  /** Play to the end. @param {Pause} pause */
  async run(pause) {
    const { gl, clock, governor } = this;
    /** @type {(WebGLSync | null)[]} */
    const fences = [];
    let [drawnAt, lead] = [0, 0];
    try {
      while (clock.time < clock.duration) {
        await pause(nextFrame());
        while (fences[0] && gl.getSyncParameter(fences[0], gl.SYNC_STATUS) === gl.SIGNALED) {
          gl.deleteSync(fences.shift() ?? null);
        }
        if (fences.length >= FRAMES_IN_FLIGHT) continue;
        const [at, seconds] = [now(), clock.time];
        if (drawnAt) {
          governor.observe(at - drawnAt);
          // A frame is drawn for when it will be seen: after those in flight, and one more.
          lead += 0.1 * (Math.min((fences.length + 1) * (at - drawnAt), LONGEST_LEAD) - lead);
        }
        drawnAt = at;
        this.draw(Math.min(seconds + lead, clock.duration));
        fences.push(gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0));
        gl.flush();
        this.display.time(seconds);
      }
    } finally {
      for (const fence of fences) gl.deleteSync(fence);
    }
    this.display.time(clock.duration);
  }

  /** Draw the paused moment as `marchline still` does. @param {Pause} pause @param {boolean} isNew */
  async refine(pause, isNew) {
    const { baked, executor, display } = this;
    const seconds = this.clock.time;
    const clip = baked.clipAt(seconds);
    if (isNew && this.isPrepared) {
      await pause(nextFrame());
      this.draw(seconds);
      executor.wait();
      await pause(sleep(SETTLE_SECONDS));
    }
    await this.prepare(pause, baked.warmUpPlan(clip, true), (share) => display.progress(share / 2));
    for (const [plan, share] of this.playback.seek(seconds)) {
      display.progress(0.5 + share / 2);
      for (const _ of executor.steps(plan)) await pause();
    }
    for (const _ of executor.steps(clip.at(seconds, true))) await pause();
    executor.wait();
    this.setPoster(false);
    await pause(document.hidden ? sleep(0) : nextFrame());
    display.state("paused");
  }
}
