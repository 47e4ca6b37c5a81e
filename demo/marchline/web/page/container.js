// The baked plan's file and its arrays, as baked_plan/container.py and tracks.py write them.

const VERSION = 1;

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
  const errors = loadArray(data, stored);
  const known = new Float32Array(errors.length);
  known.set(errors.subarray(0, width));
  let next = width;
  for (let gap = 2 ** Math.ceil(Math.log2(count)); gap >= 1; gap /= 2) {
    for (let frame = gap; frame < count; frame += 2 * gap) {
      const hasFour = frame >= 3 * gap && frame + 3 * gap < count;
      const near = gap * width;
      for (let at = frame * width; at < (frame + 1) * width; at++) {
        const inner = known[at - near] + known[frame + gap < count ? at + near : at - near];
        const outer = hasFour ? known[at - 3 * near] + known[at + 3 * near] : 0;
        known[at] = Math.fround(hasFour ? (9 * inner - outer) / 16 : inner / 2) + errors[next++];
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
