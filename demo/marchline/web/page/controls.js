// What the visitor sees besides the picture, and the mouse, touch and keys.

const IDLE_SECONDS = 2.5; // of playing, after which the controls hide
const SEEK_SECONDS = 5;
const JUST_BEGUN = 1; // seconds into a shot during which "previous" means the one before

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} Kind
 */
function element(id, Kind) {
  const found = document.getElementById(id);
  if (!(found instanceof Kind)) throw new Error(`The page has no #${id}.`);
  return found;
}

/** @param {number} seconds */
function formatTime(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/** @implements {Display} */
class Page {
  constructor() {
    this.body = document.body;
    this.bar = element("progress", HTMLProgressElement);
    this.slider = element("seek", HTMLInputElement);
    this.toggle = element("toggle", HTMLButtonElement);
    this.clock = element("time", HTMLElement);
    this.floor = 0; // the share of the bar that earlier work has filled
    this.isScrubbing = false;
    this.idleTimer = 0;
    /** @type {Promise<WakeLockSentinel | undefined> | undefined} */
    this.wakeLock = undefined;
  }

  /** @param {"loading" | "paused" | "playing" | "failed"} state */
  state(state) {
    if (this.body.dataset.state === "failed") return;
    this.body.dataset.state = state;
    if (state !== "loading") this.bar.value = this.floor = 0;
    this.toggle.ariaLabel = this.toggle.title = state === "playing" ? "Pause" : "Play";
    void this.wakeLock?.then((lock) => lock?.release());
    this.wakeLock =
      state === "playing" ? navigator.wakeLock?.request().catch(() => undefined) : undefined;
    this.wake();
  }

  /** @param {number} share */
  progress(share) {
    this.bar.value = this.floor + share * (1 - this.floor);
  }

  /** @param {number} seconds */
  time(seconds) {
    if (!this.isScrubbing) this.slider.value = String(seconds);
    const duration = Number(this.slider.max);
    this.slider.style.setProperty("--played", `${(100 * seconds) / duration}%`);
    const text = `${formatTime(seconds)} / ${formatTime(duration)}`;
    if (text !== this.clock.textContent) this.clock.textContent = this.slider.ariaValueText = text;
  }

  /** @param {boolean} isShown */
  poster(isShown) {
    this.body.classList.toggle("poster", isShown);
  }

  /** Only the first failure is told, since the others follow from it. @param {unknown} error */
  fail(error) {
    if (this.body.dataset.state === "failed") return;
    const { message, details } =
      error instanceof Refusal
        ? error
        : { message: "The demo cannot be played in this browser.", details: String(error) };
    element("message", HTMLElement).textContent = message;
    element("details", HTMLElement).textContent = details;
    this.poster(true);
    this.state("failed");
  }

  /** Show the controls for a while. */
  wake() {
    this.body.classList.remove("idle");
    clearTimeout(this.idleTimer);
    this.idleTimer = setTimeout(() => this.body.classList.add("idle"), 1000 * IDLE_SECONDS);
  }

  /** @param {Player} player */
  connect(player) {
    const { body, slider } = this;
    const toggle = () => (player.wantsToPlay ? player.pause() : player.play());
    slider.max = String(player.clock.duration);
    this.time(0);

    let onlyWakes = false;
    const stage = element("stage", HTMLElement);
    stage.addEventListener("pointerdown", ({ pointerType }) => {
      // A touch has no hover, so the first one brings back the controls.
      onlyWakes = pointerType !== "mouse" && body.matches('.idle[data-state="playing"]:not(.bare)');
    });
    stage.addEventListener("click", () => onlyWakes || toggle());
    stage.addEventListener("dblclick", toggleFullscreen);
    for (const type of ["pointermove", "click", "keydown", "input"]) {
      addEventListener(type, () => this.wake());
    }
    this.toggle.addEventListener("click", toggle);

    slider.addEventListener("pointerdown", () => {
      this.isScrubbing = true;
    });
    for (const type of ["pointerup", "pointercancel"]) {
      addEventListener(type, () => {
        this.isScrubbing = false;
      });
    }
    slider.addEventListener("input", () => player.seek(slider.valueAsNumber));

    const fullscreen = element("fullscreen", HTMLButtonElement);
    fullscreen.hidden = !document.fullscreenEnabled;
    fullscreen.addEventListener("click", toggleFullscreen);
    // Or the space bar would press the last button that was clicked.
    for (const button of document.querySelectorAll("button")) {
      button.addEventListener("mousedown", (event) => event.preventDefault());
    }

    const { audio } = player.clock;
    // A headset or the system can pause and start the music too.
    audio?.addEventListener("pause", () => {
      if (player.clock.isRunning && audio.paused && !audio.ended && !audio.error) player.pause();
    });
    audio?.addEventListener("play", () => audio.paused || player.wantsToPlay || player.play());

    addEventListener("keydown", (event) => {
      const pressesButton = event.key === " " && event.target instanceof HTMLButtonElement;
      if (event.ctrlKey || event.metaKey || event.altKey || pressesButton) return;
      const action = keyActions(player, event.shiftKey, toggle).get(event.key.toLowerCase());
      if (!action) return;
      event.preventDefault();
      if (!event.repeat || event.key.startsWith("Arrow")) action();
    });
    body.classList.add("connected");
  }
}

/**
 * The keys of `marchline play`.
 * @param {Player} player
 * @param {boolean} isFine
 * @param {() => void} toggle
 * @returns {Map<string, () => void>}
 */
function keyActions(player, isFine, toggle) {
  const [{ time }, { shots }] = [player.clock, player.baked.header];
  const step = isFine ? 1 : SEEK_SECONDS;
  const previous = shots.findLast(({ start }) => start + JUST_BEGUN < time);
  const next = shots.find(({ start }) => start > time + INSTANT);
  return new Map([
    [" ", toggle],
    ["f", toggleFullscreen],
    ["arrowleft", () => player.seek(time - step)],
    ["arrowright", () => player.seek(time + step)],
    ["arrowup", () => player.seek(previous?.start ?? 0)],
    ["arrowdown", () => next && player.seek(next.start)],
    ["home", () => player.seek(0)],
  ]);
}

function toggleFullscreen() {
  if (document.fullscreenElement) void document.exitFullscreen();
  else if (document.fullscreenEnabled) document.documentElement.requestFullscreen().catch(() => {});
}
