// Loads the demo, and starts it as the address asks: #t=12.5 pauses there, and &bare hides the controls.

/** @type {string[]} Each of the plan's scripts fills in its own. */
const planChunks = [];
const DOWNLOAD_SHARE = 0.4; // of the loading bar

const page = new Page();
/** @type {Player | undefined} */
let player;

/** @param {HTMLCanvasElement} canvas */
function openContext(canvas) {
  const gl = canvas.getContext("webgl2", {
    alpha: false,
    antialias: false,
    depth: false,
    powerPreference: "high-performance",
    preserveDrawingBuffer: true, // so that a paused picture can be saved
  });
  if (!gl) {
    throw new Refusal(
      "This demo needs WebGL 2, which this browser lacks or has switched off. " +
        "Switch on its graphics acceleration, or try another browser.",
    );
  }
  if (!gl.getExtension("EXT_color_buffer_float")) {
    throw new Refusal(
      "This device's WebGL 2 cannot draw with floating-point colour, which the demo needs.",
      "EXT_color_buffer_float is missing.",
    );
  }
  if (!window.DecompressionStream) throw new Refusal("This browser is too old for the demo.");
  const failure = page.fail.bind(page);
  const lost = new Refusal(
    "The browser has lost its link to the graphics card. Reload the page to try again.",
  );
  // Once it is lost, all else fails too, and sooner than the event comes.
  page.fail = (error) => failure(gl.isContextLost() ? lost : error);
  canvas.addEventListener("webglcontextlost", () => (player ?? page).fail(lost));
  return gl;
}

/** @param {number} count @param {string} query @param {(share: number) => void} progress */
async function loadPlan(count, query, progress) {
  let loaded = 0;
  /** @param {number} number */
  const load = (number) =>
    new Promise((resolve, reject) => {
      const script = document.createElement("script");
      script.src = `plan-${number}.js${query}`;
      script.onload = () => resolve(progress(++loaded / count));
      script.onerror = () => reject(new Error(`Cannot load plan-${number}.js.`));
      document.head.append(script);
    });
  try {
    await Promise.all(Array.from({ length: count }, (_, number) => load(number)));
    const { header, data } = await openContainer(planChunks.splice(0));
    return new BakedPlan(header, data);
  } catch (error) {
    const advice = "If they came in an archive, unpack all of it first.";
    throw new Refusal(`Some of the demo's files are missing or damaged. ${advice}`, String(error));
  }
}

/** The seconds between the display's frames, which are longer on a phone that is saving power. */
async function measureRefresh() {
  /** @type {number[]} */
  const times = [];
  while (times.length < 8 && !document.hidden) times.push(await nextFrame());
  const gaps = times.slice(1).map((time, index) => (time - times[index]) / 1000);
  return Math.min(...gaps, 1 / 30);
}

/** The moment that the address names, if any. */
function readAddress() {
  const options = new URLSearchParams(location.hash.slice(1));
  document.body.classList.toggle("bare", options.has("bare"));
  const parts = options.get("t")?.split(":") ?? [];
  const seconds = parts.reduce((sum, part) => 60 * sum + Number.parseFloat(part), 0);
  return parts.length && Number.isFinite(seconds) ? seconds : null;
}

async function main() {
  const { chunks, music, edition } = document.body.dataset;
  const [canvas, audio] = [
    element("canvas", HTMLCanvasElement),
    element("music", HTMLAudioElement),
  ];
  element("reload", HTMLButtonElement).addEventListener("click", () => location.reload());
  readAddress();
  const gl = openContext(canvas);

  const goSilent = () => {
    document.body.classList.add("silent");
    if (player) player.clock.audio = null;
  };
  audio.addEventListener("error", goSilent);
  const shares = [0, music ? 0 : 1];
  /** @param {number} index @returns {(share: number) => void} */
  const report = (index) => (share) => {
    shares[index] = share;
    page.progress((DOWNLOAD_SHARE * (shares[0] + shares[1])) / 2);
  };
  const query = `?${edition}`;
  const [baked, refresh] = await Promise.all([
    loadPlan(Number(chunks), query, report(0)),
    Promise.race([measureRefresh(), sleep(1).then(() => SMOOTH_GAP)]),
    music && loadMusic(audio, music.split(" "), query, report(1)).catch(goSilent),
  ]);
  page.floor = DOWNLOAD_SHARE;

  const clock = new Clock(audio, baked.header.duration);
  const loaded = new Player(gl, baked, clock, new Governor(refresh), page);
  player = loaded;
  if (audio.error) goSilent();
  const fit = () => {
    const { width, height } = canvas.getBoundingClientRect();
    loaded.resize([Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)]);
  };
  const follow = () => {
    const seconds = readAddress();
    if (seconds === null) return false;
    loaded.clock.stop();
    loaded.clock.seek(seconds);
    loaded.showsPoster = false;
    loaded.pause(true);
    return true;
  };
  fit();
  addEventListener("resize", fit);
  addEventListener("hashchange", follow);
  page.connect(loaded);
  if (!follow()) loaded.standBy();
}

main().catch((error) => page.fail(error));
