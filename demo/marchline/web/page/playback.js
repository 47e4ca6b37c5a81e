// Which step each state is at, and the draws that bring it to another. `follow` is the same as in
// baked_plan/playback.py, and `seek` as in render/feedback/history.py.

const CATCH_UP = 3; // the most steps that a frame makes up, or waits for, rather than skip
const LONGEST_DELTA = 6; // steps that a buffer's shader is told have passed

/** @param {Feedback} scene @param {number} seconds */
function stepAt(scene, seconds) {
  return Math.max(Math.floor((seconds - scene.origin) * RATE + SLACK), 0);
}

/** Each plan that it gives must be drawn, in order. */
class Playback {
  /** @param {BakedPlan} baked @param {(buffers: number[]) => void} forget */
  constructor(baked, forget) {
    this.baked = baked;
    this.states = baked.header.states;
    this.forget = forget;
    /** @type {Map<number, {step: number, skipped: number}>} The last step drawn of each state, and how many before it were not. */
    this.kept = new Map();
  }

  /** The executor has dropped its buffers. */
  lose() {
    this.kept.clear();
  }

  /**
   * The frame at a time, after the steps that are due. It skips steps rather than fall behind.
   * @param {number} seconds
   */
  follow(seconds) {
    const clip = this.begin(seconds);
    const { deltas, counters } = this.baked.header;
    const before = [];
    let picture = clip.at(seconds);
    for (const scene of clip.entry.feedback) {
      const goal = stepAt(scene, seconds);
      if (scene.buffers !== undefined) {
        before.push(...this.advance(scene.buffers, goal));
        const skipped = this.kept.get(scene.buffers)?.skipped ?? 0;
        adjust(
          readersOf(picture, this.states[scene.buffers].buffers),
          counters,
          (n) => n - skipped,
        );
      }
      if (scene.memory === undefined) continue;
      const { buffers } = this.states[scene.memory];
      let step = this.kept.get(scene.memory)?.step ?? -Infinity;
      if (step < goal - scene.reach - 1 || step >= goal + CATCH_UP) {
        before.push(...this.restart(scene.memory));
        step = goal - 1;
      }
      if (step < goal)
        adjust(readersOf(picture, buffers), deltas, (delta) => delta * (goal - step));
      else picture = picture.filter((draw) => !buffers.includes(draw.targets[0]));
      this.kept.set(scene.memory, { step: Math.max(step, goal), skipped: 0 });
    }
    return [...before, ...picture];
  }

  /**
   * Every step that is missing before the frame can be drawn exactly, each with the share done.
   * @param {number} seconds
   * @returns {Generator<[Draw[], number]>}
   */
  *seek(seconds) {
    for (const scene of this.begin(seconds).entry.feedback) {
      const { buffers, memory } = scene;
      const goal = stepAt(scene, seconds);
      // The frame itself is the filters' last step, so their memory stops one short of it.
      const first = memory === undefined ? goal : Math.max(goal - scene.reach, 0);
      let start = first;
      if (memory !== undefined) yield [this.restart(memory), 0];
      if (buffers !== undefined && this.states[buffers].hasFeedback) {
        const kept = this.kept.get(buffers);
        start = kept?.skipped === 0 && kept.step <= first ? kept.step + 1 : 0;
        if (!start) yield [this.restart(buffers), 0];
      }
      for (let step = Math.min(start, first); step <= goal; step++) {
        const share = (step - start) / (goal + 1 - start);
        for (const state of [buffers, memory]) {
          if (state === undefined) continue;
          if (state === buffers ? step < start : step < first || step === goal) continue;
          this.kept.set(state, { step, skipped: 1 }); // in case the plan is abandoned
          yield [this.baked.step(state, step), share];
          this.kept.set(state, { step, skipped: 0 });
        }
      }
    }
  }

  /** @param {number} seconds */
  begin(seconds) {
    for (const state of this.kept.keys()) {
      if (this.states[state].end + INSTANT < seconds) {
        this.kept.delete(state);
        this.forget(this.states[state].buffers);
      }
    }
    return this.baked.clipAt(seconds);
  }

  /** @param {number} state @param {number} goal */
  advance(state, goal) {
    const plan = [];
    let kept = this.kept.get(state);
    if (!this.states[state].hasFeedback) {
      if (kept?.step !== goal) kept = { step: goal - 1, skipped: 0 };
    } else if (!kept || kept.step > goal + CATCH_UP) {
      // Shaders set themselves up in their first step, so that is never skipped.
      plan.push(...this.restart(state), ...this.baked.step(state, 0));
      kept = { step: 0, skipped: 0 };
    }
    while (kept.step < goal) {
      const steps = goal - kept.step <= CATCH_UP ? 1 : goal - kept.step;
      kept.step += steps;
      kept.skipped += steps - 1;
      const [draws, { skipped }] = [this.baked.step(state, kept.step), kept];
      adjust(draws, this.baked.header.deltas, (delta) => delta * Math.min(steps, LONGEST_DELTA));
      adjust(draws, this.baked.header.counters, (count) => count - skipped);
      plan.push(...draws);
    }
    this.kept.set(state, kept);
    return plan;
  }

  /** @param {number} state */
  restart(state) {
    const { buffers } = this.states[state];
    // A scene whose cuts are wired differently has several states in the same buffers.
    for (const other of this.kept.keys()) {
      if (this.states[other].buffers.some((each) => buffers.includes(each)))
        this.kept.delete(other);
    }
    return this.baked.clear(state);
  }
}

/** @param {Draw[]} plan @param {number[]} buffers */
function readersOf(plan, buffers) {
  return plan.filter(({ values }) =>
    [...values.values()].some((v) => buffers.includes(v.buffer ?? -1)),
  );
}

/** @param {Draw[]} plan @param {string[]} names @param {(value: number) => number} change */
function adjust(plan, names, change) {
  for (const { values } of plan) {
    for (const name of names) {
      const numbers = values.get(name)?.numbers;
      if (numbers) values.set(name, { numbers: [change(numbers[0])] });
    }
  }
}
