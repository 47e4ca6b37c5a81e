// Draws and their values for any time, as in baked_plan/reading.py.

const RATE = 60;
const SLACK = 1e-6; // of a frame, so that rounding in a time does not lose one
const INSTANT = 1e-7; // seconds before a cut that already belong to the next shot
const VERTICES = "#vertices";
const HELD = 2; // the kind of a table's number that moves and is not blended
const SCREEN = 0; // the buffer that stands for the canvas

/**
 * The translation may add an underscore to the front of a uniform's name, and joins any two.
 * @param {string} name
 */
function plainName(name) {
  return name.replace(/_+/g, "_").replace(/^_/, "");
}

/**
 * The last of some clips that starts at or before a place, or else the first.
 * @template {{entry: {start: number}}} T
 * @param {T[]} clips
 * @param {number} place
 */
function findClip(clips, place) {
  return clips.findLast((clip) => clip.entry.start <= place) ?? clips[0];
}

/**
 * A run of frames that have the same draws.
 * @template {ClipEntry} Entry
 */
class Clip {
  /** @param {Entry} entry @param {Header} header @param {Uint8Array} data */
  constructor(entry, header, data) {
    this.entry = entry;
    this.rows = loadTracks(data, entry);
    this.jumps = new Set(entry.jumps);
    /** @type {Map<ValueEntry, {fixed: Numbers, kinds: Numbers}>} The tables that move. */
    this.tables = new Map();
    for (const value of entry.values) {
      value.name = plainName(value.name);
      if (value.texture === undefined || !value.kinds) continue;
      const fixed = loadArray(data, header.textures[value.texture].pixels, true);
      this.tables.set(value, { fixed, kinds: loadArray(data, value.kinds) });
    }
  }

  /**
   * The plan `share` of the way from a frame to the next.
   * @param {number} frame
   * @returns {Draw[]}
   */
  frame(frame, share = 0, still = false) {
    const moved = this.between(frame, share);
    /** @type {Value[]} */
    const found = [];
    return ((still && this.entry.still) || this.entry.draws).map((draw) => {
      /** @type {Map<string, Value>} */
      const values = new Map();
      for (const number of draw.values) {
        const entry = this.entry.values[number];
        found[number] ??= this.value(entry, this.rows[frame], moved, frame + share);
        values.set(entry.name, found[number]);
      }
      return { ...draw, values, vertices: values.get(VERTICES)?.numbers?.[0] ?? 3 };
    });
  }

  /**
   * Up to a jump, each track goes on as it was going, though never past where it is due next.
   * @param {number} frame
   * @param {number} share
   */
  between(frame, share) {
    const row = this.rows[frame];
    const [before, after] = [this.rows[frame - 1] ?? row, this.rows[frame + 1]];
    const isJump = this.jumps.has(frame);
    return row.map((value, at) => {
      const ahead = after ? after[at] - value : value - before[at];
      const slope = clamp(value - before[at], Math.min(ahead, 0), Math.max(ahead, 0));
      return value + share * (isJump ? slope : ahead);
    });
  }

  /**
   * @param {ValueEntry} entry
   * @param {Float32Array} row
   * @param {Float32Array} moved
   * @param {number} frame
   * @returns {Value}
   */
  value(entry, row, moved, frame) {
    const { track, offsets, shape = [] } = entry;
    if (track === undefined && !offsets) return entry;
    let numbers = entry.numbers ?? [];
    const table = this.tables.get(entry);
    if (table && track !== undefined) {
      const { fixed, kinds } = table;
      const texels =
        fixed instanceof Uint16Array ? Float32Array.from(fixed, fromHalf) : new Float32Array(fixed);
      for (let at = 0, next = track; at < kinds.length; at++) {
        if (kinds[at]) texels[at] = (kinds[at] === HELD ? row : moved)[next++];
      }
      numbers = texels;
    } else if (track !== undefined) {
      numbers = (entry.isHeld ? row : moved).subarray(track, track + product(shape));
    }
    if (offsets) {
      const keys = this.entry.keys ?? [];
      const key = keys.findLastIndex((each) => each <= frame);
      const next = Math.min(key + 1, keys.length - 1);
      const share = next > key ? (frame - keys[key]) / (keys[next] - keys[key]) : 0;
      const [from, to] = [offsets[key], offsets[next]];
      numbers = Array.from(
        numbers,
        (number, at) => number + from[at] + share * (to[at] - from[at]),
      );
    }
    return { shape, numbers, texture: entry.texture };
  }
}

/** @extends {Clip<PictureEntry>} */
class Picture extends Clip {
  /** @param {number} seconds */
  at(seconds, still = false) {
    const { first, start, end } = this.entry;
    const frame = clamp(Math.floor((seconds - first) * RATE + SLACK), 0, this.rows.length - 1);
    const before = Math.max(first + frame / RATE, start);
    const after = Math.min(first + (frame + 1) / RATE, end);
    const share = after > before ? clamp((seconds - before) / (after - before), 0, 1) : 0;
    return this.frame(frame, share, still);
  }

  /** Its shot, and whether that is still in its transition. */
  get passage() {
    return `${this.entry.shot} ${this.entry.inTransition}`;
  }
}

class BakedPlan {
  /** @param {Header} header @param {Uint8Array} data */
  constructor(header, data) {
    this.header = header;
    this.data = data;
    this.clips = header.clips.map((entry) => new Picture(entry, header, data));
    this.steps = header.states.map(({ steps }) => steps.map((e) => new Clip(e, header, data)));
  }

  /** @param {number} seconds */
  clipAt(seconds) {
    return findClip(this.clips, seconds + INSTANT);
  }

  /** @param {number} state @param {number} step */
  step(state, step) {
    const clip = findClip(this.steps[state], step);
    return clip.frame(step - clip.entry.start);
  }

  /**
   * Both halves of each of a state's buffers.
   * @param {number} state
   * @returns {Draw[]}
   */
  clear(state) {
    const { buffers } = this.header.states[state];
    return [...buffers, ...buffers].map((buffer) => ({
      program: this.header.clear,
      targets: [buffer],
      blend: "REPLACE",
      mask: "NONE",
      vertices: 3,
      values: new Map(),
    }));
  }

  /**
   * Draws of all that a clip needs, to be compiled and not run.
   * @param {Picture} clip
   */
  warmUpPlan(clip, still = false) {
    const steps = clip.entry.feedback.flatMap(({ buffers, memory }) =>
      [buffers, memory].flatMap((state) => {
        if (state === undefined) return [];
        const clips = state === buffers || still ? this.steps[state] : [];
        return [...this.clear(state), ...clips.flatMap((each) => each.frame(0))];
      }),
    );
    return [...steps, ...clip.frame(0, 0, still)];
  }
}
