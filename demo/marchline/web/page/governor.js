// Chooses each frame's scale: the share of the picture's width that is drawn.
//
// A page cannot time the GPU, only the gaps between its frames, and those never fall below the
// display's. So the scale drops when frames are late, and creeps up to find any room to spare.

const THIRD = 1 / 3;
const FEWEST_PIXELS = 192 * 108; // below this, a slower picture is better than a coarser one
const SMOOTH_GAP = 1 / 60;
const SLOW_GAP = 1 / 24; // accepted rather than a scale below a third
const LATE = 1.15; // times the gap that is aimed for
const RECENT = 6; // frames that are judged together
const RECENT_SECONDS = 0.4; // or fewer, if they take this long
const PATIENCE = 0.5; // seconds on time before a rise; it doubles after each that fails
const RISE = 1.08;

class Governor {
  /** @param {number} refresh seconds between the display's frames */
  constructor(refresh) {
    this.smooth = Math.max(refresh, SMOOTH_GAP);
    this.scale = 0.5;
    this.lowest = 1;
    this.pixels = 1;
    /** @type {Map<string, number>} */
    this.scales = new Map();
    this.passage = "";
    /** @type {number[]} */
    this.gaps = [];
    this.calm = 0;
    this.patience = PATIENCE;
    this.hasRisen = false;
  }

  /**
   * Note what a passage's frame costs, so that it starts near the right scale.
   * @param {string} passage @param {number} scale @param {number} seconds
   */
  calibrate(passage, scale, seconds) {
    this.scales.set(passage, this.affordable(scale, seconds));
    this.passage = "";
  }

  /** @param {number} pixels of the output */
  resize(pixels) {
    const growth = pixels / this.pixels;
    this.pixels = pixels;
    this.lowest = Math.min(Math.sqrt(FEWEST_PIXELS / pixels), THIRD);
    for (const [passage, scale] of this.scales) {
      this.scales.set(passage, clamp(scale / Math.sqrt(growth), this.lowest, 1));
    }
    this.passage = "";
  }

  /** @param {string} passage */
  scaleFor(passage) {
    if (passage !== this.passage) {
      this.passage = passage;
      this.scale = this.scales.get(passage) ?? this.scale;
      this.gaps = [];
      this.patience = PATIENCE;
    }
    return this.scale;
  }

  /** @param {number} gap seconds from one frame to the next */
  observe(gap) {
    this.gaps.push(gap);
    const total = this.gaps.reduce((a, b) => a + b);
    if (this.gaps.length < (total > RECENT_SECONDS ? 2 : RECENT)) return;
    // One hitch changes nothing.
    const usual = (total - Math.max(...this.gaps)) / (this.gaps.length - 1);
    this.gaps = [];
    if (usual > LATE * (this.scale > THIRD ? this.smooth : Math.max(this.smooth, SLOW_GAP))) {
      if (this.hasRisen) this.patience = Math.min(2 * this.patience, 16 * PATIENCE);
      this.scale = this.hasRisen ? this.scale / RISE : this.affordable(this.scale, usual);
      this.calm = 0;
      this.hasRisen = false;
    } else {
      this.calm += total;
      const ceiling = usual > LATE * this.smooth ? THIRD : 1;
      this.hasRisen = this.calm > this.patience && this.scale < ceiling;
      if (this.hasRisen) {
        this.scale = Math.min(this.scale * RISE, ceiling);
        this.calm = 0;
      }
    }
    this.scale = Math.max(this.scale, this.lowest);
    this.scales.set(this.passage, this.scale);
  }

  /** The best scale, if a frame takes `seconds` at `scale`. @param {number} scale @param {number} seconds */
  affordable(scale, seconds) {
    const [smooth, slow] = [this.smooth, SLOW_GAP].map((gap) => scale * Math.sqrt(gap / seconds));
    return clamp(Math.max(0.92 * smooth, Math.min(slow, THIRD)), this.lowest, 1);
  }
}
