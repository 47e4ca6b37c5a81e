// The baked plan's header. marchline/baked_plan/ writes it, and docs/internals.md describes it.

type Size = [width: number, height: number];
type Numbers = readonly number[] | Float32Array | Uint16Array | Uint8Array;

interface StoredArray {
  at: number;
  shape: number[];
  type: "uint8" | "float16" | "float32";
}

/** Mostly zeros: its other numbers, and the bits of the 32-bit gaps between their places. */
interface SparseArray {
  shape: number[];
  gaps: StoredArray;
  numbers: StoredArray;
}

interface ProgramEntry {
  name: string;
  author: string | null;
  /** The fragment and vertex shaders, as the steps from one number in `lines` to the next. */
  texts: number[][];
  defaults: Record<string, number[]>;
}

interface BufferEntry {
  format: "rgba8" | "rgba16f" | "rgba32f" | "rg32f";
  smooth: boolean;
  isState: boolean;
  /** Either a size, or one texel for each block of the picture or, unless scaled, the output. */
  size?: Size;
  block?: number;
  scaled?: boolean;
}

interface Sampler {
  wrap: "repeat" | "clamp";
  filter: "mipmap" | "linear" | "nearest";
  isCube?: boolean;
}

interface TextureEntry extends Sampler {
  srgb: boolean;
  kind: "flat" | "volume" | "cube";
  pixels: StoredArray;
}

/** Numbers, a buffer or a texture. A texture with numbers is a table that changes. */
interface Value {
  shape?: number[];
  numbers?: Numbers;
  buffer?: number;
  sampler?: Sampler;
  texture?: number;
}

interface ValueEntry extends Value {
  name: string;
  /** The first of its columns in the clip's tracks. */
  track?: number;
  isHeld?: boolean;
  /** For each number of a table: 0 if it is the texture's, or else it has the next track. */
  kinds?: StoredArray;
  /** To add to it, at each of the clip's keys. */
  offsets?: number[][];
}

interface DrawEntry {
  program: number;
  targets: number[];
  blend: "REPLACE" | "ADD" | "OVER";
  mask: "NONE" | "WRITE" | "TEST";
  values: number[];
}

interface Draw extends Omit<DrawEntry, "values"> {
  vertices: number;
  values: Map<string, Value>;
}

interface ClipEntry {
  start: number;
  draws: DrawEntry[];
  values: ValueEntry[];
  tracks: SparseArray;
  stepped: number[];
  jumps: number[];
  still?: DrawEntry[];
  keys?: number[];
}

/** The states that one scene builds on. Its steps count from `origin`. */
interface Feedback {
  origin: number;
  buffers?: number;
  memory?: number;
  /** The steps that its memory reaches back. */
  reach: number;
}

interface PictureEntry extends ClipEntry {
  first: number;
  end: number;
  shot: number;
  inTransition: boolean;
  isFullSize: boolean;
  feedback: Feedback[];
}

interface StateEntry {
  buffers: number[];
  hasFeedback: boolean;
  end: number;
  steps: ClipEntry[];
}

interface Header {
  version: number;
  duration: number;
  size: Size;
  shots: { name: string; start: number; end: number }[];
  lines: string[];
  programs: ProgramEntry[];
  buffers: BufferEntry[];
  textures: TextureEntry[];
  clips: PictureEntry[];
  states: StateEntry[];
  clear: number;
  deltas: string[];
  counters: string[];
}
