// The demo's time. It follows the music, or with none the wall clock.

const SNAP = 0.1; // seconds from the music at which the clock jumps to it
const SETTLING = 0.1; // seconds in which it makes up most of a smaller difference
const MUSIC_TYPES = new Map([
  ["music.webm", 'audio/webm; codecs="opus"'],
  ["music.m4a", 'audio/mp4; codecs="mp4a.40.2"'],
]);

class Clock {
  /** @param {HTMLAudioElement} audio @param {number} duration */
  constructor(audio, duration) {
    /** @type {HTMLAudioElement | null} null once it has failed */
    this.audio = audio.src ? audio : null;
    this.duration = duration;
    this.isRunning = false;
    this.position = 0;
    this.readAt = 0;
    this.heard = 0; // what the music last said
    this.heardAt = -Infinity; // and when that last changed
  }

  /**
   * A browser gives the music's place in uneven steps, so the time runs by itself and is steered.
   * It stands still while the music does: just after a start or a seek, or in a stall.
   */
  get time() {
    if (!this.isRunning) return this.position;
    const [{ audio }, at] = [this, now()];
    const passed = at - this.readAt;
    this.readAt = at;
    if (!audio || audio.ended) {
      this.position += passed;
    } else if (audio.currentTime !== this.heard) {
      const error = audio.currentTime - (this.position + passed);
      const isLost = Math.abs(error) > SNAP || at - this.heardAt > 3 * SNAP;
      const share = isLost ? 1 : 1 - Math.exp((this.heardAt - at) / SETTLING);
      this.position += passed + share * error;
      [this.heard, this.heardAt] = [audio.currentTime, at];
    } else if (at - this.heardAt < 3 * SNAP) {
      this.position += passed;
    }
    this.position = clamp(this.position, 0, this.duration);
    return this.position;
  }

  /** @param {number} seconds */
  seek(seconds) {
    this.position = clamp(seconds, 0, this.duration);
    if (this.audio) this.audio.currentTime = this.position;
    [this.heard, this.heardAt] = [this.audio?.currentTime ?? 0, -Infinity];
    this.readAt = now();
  }

  /** Resolves to whether the browser allows it, which it may only after a click. */
  async start() {
    this.seek(this.position);
    this.isRunning = true;
    try {
      await this.audio?.play();
    } catch (error) {
      return !(error instanceof DOMException && error.name === "NotAllowedError");
    }
    return true;
  }

  stop() {
    this.position = this.time;
    this.isRunning = false;
    this.audio?.pause();
  }
}

/**
 * Give an element the first of the music's files that it can play.
 * @param {HTMLAudioElement} audio
 * @param {string[]} names
 * @param {string} query
 * @param {(share: number) => void} progress
 */
async function loadMusic(audio, names, query, progress) {
  const name = names.find((each) => audio.canPlayType(MUSIC_TYPES.get(each) ?? ""));
  if (!name) throw new Error("This browser plays neither Opus nor AAC.");
  // Whole, since a browser can seek in a stream only if its host serves parts of files. A page
  // that is opened as a file, or in a sandbox, may not fetch it.
  const response =
    location.protocol === "file:" ? null : await fetch(name + query).catch(() => null);
  if (!response?.ok || !response.body) {
    audio.src = name + query;
    return;
  }
  const reader = response.body.getReader();
  const parts = [];
  const length = Number(response.headers.get("Content-Length")) || Infinity;
  for (let got = 0, part = await reader.read(); !part.done; part = await reader.read()) {
    parts.push(part.value);
    got += part.value.length;
    progress(Math.min(got / length, 1));
  }
  audio.src = URL.createObjectURL(new Blob(parts, { type: MUSIC_TYPES.get(name) }));
}
