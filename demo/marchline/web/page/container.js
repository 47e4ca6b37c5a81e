// The baked plan's file and its arrays, as baked_plan/container.py and tracks.py write them.

const VERSION = 2;
const NODES = 4; // rows that a guess at another is made from
const ROUND = 64; // an infinite error means the multiple of 1 / ROUND that is nearest to the guess

/** A failure whose message is meant for the visitor. */
class Refusal extends Error {
  /** @param {string} message */
  constructor(message, details = "") {
    super(message);
    this.details = details;
  }
}

/** @param {string[]} chunks of base 64 */
async function openContainer(chunks) {
  const parts = chunks.map((chunk) => {
    const text = atob(chunk);
    const bytes = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
    return bytes;
  });
  const stream = new Blob(parts).stream().pipeThrough(new DecompressionStream("gzip"));
  const whole = new Uint8Array(await new Response(stream).arrayBuffer());
  const end = 4 + new DataView(whole.buffer).getUint32(0, true);
  /** @type {Header} */
  const header = JSON.parse(new TextDecoder().decode(whole.subarray(4, end)));
  if (header.version !== VERSION) throw new Error(`The plan has format ${header.version}.`);
  return { header, data: whole.subarray(end) };
}

/** @param {readonly number[]} numbers */
function product(numbers) {
  return numbers.reduce((a, b) => a * b, 1);
}

/** @param {number} value @param {number} low @param {number} high */
function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/**
 * An array from its planes of bytes. Halves stay as their bits.
 * @param {Uint8Array} data
 * @param {StoredArray} stored
 */
function loadArray(data, { at, shape, type }, isImage = false) {
  const Kind = { uint8: Uint8Array, float16: Uint16Array, float32: Float32Array }[type];
  const bytes = new Uint8Array(product(shape) * Kind.BYTES_PER_ELEMENT);
  const width = Kind.BYTES_PER_ELEMENT * (isImage ? shape[shape.length - 1] : 1);
  for (let plane = 0, from = at; plane < width; plane++) {
    for (let to = plane, before = 0; to < bytes.length; to += width) {
      bytes[to] = before + data[from++];
      if (isImage) before = bytes[to];
    }
  }
  return new Kind(bytes.buffer);
}

/**
 * @param {Uint8Array} data
 * @param {SparseArray} stored
 */
function loadSparse(data, { shape, gaps, numbers }) {
  const array = new Float32Array(product(shape));
  const steps = new Uint32Array(loadArray(data, gaps).buffer);
  let at = 0;
  for (const [index, number] of loadArray(data, numbers).entries()) {
    at += steps[index];
    array[at] = number;
  }
  return array;
}

/**
 * The weights of some evenly spaced rows in a polynomial through them, by Lagrange's formula.
 * @param {number} count
 * @param {number} place counted in rows from the first
 */
function weightsAt(count, place) {
  const nodes = Array.from({ length: count }, (_, node) => node);
  return nodes.map((node) => {
    const others = nodes.filter((other) => other !== node);
    const [above, below] = [place, node].map((x) => product(others.map((other) => x - other)));
    return above / below;
  });
}

/** @param {number} bits of a 16-bit float */
function fromHalf(bits) {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  const size = exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14;
  return bits >> 15 ? -size : size;
}

/**
 * One row a frame. Each is stored as its difference from a guess, coarse to fine; or in the
 * stepped tracks, from the row before.
 * @param {Uint8Array} data
 * @param {ClipEntry} clip
 */
function loadTracks(data, { tracks: stored, stepped }) {
  const [count, width] = stored.shape;
  const errors = loadSparse(data, stored);
  const known = new Float32Array(errors.length);
  known.set(errors.subarray(0, width));
  let next = width;
  for (let gap = 2 ** Math.ceil(Math.log2(count)); gap >= 1; gap /= 2) {
    for (let frame = gap; frame < count; frame += 2 * gap) {
      const [spaced, before] = [Math.ceil(count / (2 * gap)), (frame - gap) / (2 * gap)];
      const nodes = Math.min(spaced, NODES);
      const first = clamp(before + 1 - NODES / 2, 0, spaced - nodes);
      const weights = weightsAt(nodes, before + 0.5 - first);
      for (let track = 0; track < width; track++) {
        let sum = 0;
        for (let node = 0; node < nodes; node++) {
          sum += weights[node] * known[2 * gap * (first + node) * width + track];
        }
        const [guess, error] = [Math.fround(sum), errors[next++]];
        known[frame * width + track] =
          error === Infinity ? Math.floor(ROUND * guess + 0.5) / ROUND : guess + error;
      }
    }
  }
  for (const track of stepped) {
    for (let at = track + width; at < known.length; at += width) {
      known[at] = known[at - width] + errors[at];
    }
  }
  return Array.from({ length: count }, (_, row) => known.subarray(row * width, (row + 1) * width));
}
