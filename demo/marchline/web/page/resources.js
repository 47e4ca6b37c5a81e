// Textures and framebuffers, each made when a plan first needs it, as in render/gpu/resources.py.

/** @param {BufferEntry} buffer @param {Size} output @param {Size} picture @returns {Size} */
function sizeOf({ size, block = 1, scaled }, output, picture) {
  const [width, height] = scaled ? picture : output;
  return size ?? [Math.ceil(width / block), Math.ceil(height / block)];
}

/**
 * The buffers that must make do with half floats, where a device cannot filter or blend whole ones.
 * @param {WebGL2RenderingContext} gl
 * @param {Header} header
 */
function halvedBuffers(gl, header) {
  const filters = gl.getExtension("OES_texture_float_linear");
  const blends = gl.getExtension("EXT_float_blend");
  const halved = new Set();
  for (const clip of [...header.clips, ...header.states.flatMap((state) => state.steps)]) {
    for (const draw of blends ? [] : [...clip.draws, ...(clip.still ?? [])]) {
      if (draw.blend !== "REPLACE") for (const target of draw.targets) halved.add(target);
    }
    for (const { buffer, sampler } of filters ? [] : clip.values) {
      if (buffer === undefined) continue;
      if (sampler ? sampler.filter !== "nearest" : header.buffers[buffer].smooth)
        halved.add(buffer);
    }
  }
  return halved;
}

/**
 * @typedef {object} Surface
 * @property {WebGLTexture[]} halves The one to read. A state has a second, to draw into.
 * @property {Set<string>} derived What has been made of it since it was drawn.
 * @property {number} format
 * @property {WebGLTexture} [cube]
 * @property {number} swaps
 */

/** Each has room for the whole output. A smaller picture uses its bottom left corner. */
class Buffers {
  /** @param {WebGL2RenderingContext} gl @param {Header} header @param {Size} output */
  constructor(gl, header, output) {
    this.gl = gl;
    this.entries = header.buffers;
    this.output = output;
    this.halved = halvedBuffers(gl, header);
    /** @type {Map<number, Surface>} */
    this.surfaces = new Map();
    /** @type {Map<string, WebGLFramebuffer>} */
    this.framebuffers = new Map();
    /** @type {Map<string, WebGLRenderbuffer>} */
    this.masks = new Map();
  }

  /** @param {number} buffer */
  room(buffer) {
    return sizeOf(this.entries[buffer], this.output, this.output);
  }

  /** @param {number} buffer */
  surface(buffer) {
    const { gl } = this;
    return remembered(this.surfaces, buffer, () => {
      const { format: wanted, isState } = this.entries[buffer];
      const isHalf = wanted === "rgba16f" || (this.halved.has(buffer) && wanted !== "rgba8");
      const formats = { rgba8: gl.RGBA8, rgba32f: gl.RGBA32F, rg32f: gl.RG32F };
      const format = isHalf ? gl.RGBA16F : formats[wanted];
      const layout = format === gl.RG32F ? gl.RG : gl.RGBA;
      const type = format === gl.RGBA8 ? gl.UNSIGNED_BYTE : gl.FLOAT;
      const halves = Array.from({ length: isState ? 2 : 1 }, () => {
        const texture = newTexture(gl, gl.TEXTURE_2D);
        gl.texImage2D(gl.TEXTURE_2D, 0, format, ...this.room(buffer), 0, layout, type, null);
        return texture;
      });
      return { halves, format, derived: new Set(), swaps: 0 };
    });
  }

  /** After a whole draw. @param {number[]} targets */
  swap(targets) {
    for (const buffer of targets.filter((each) => each !== SCREEN)) {
      const surface = this.surface(buffer);
      surface.halves.reverse();
      surface.derived.clear();
      surface.swaps = (surface.swaps + 1) % surface.halves.length;
    }
  }

  /** The texture to sample. @param {number} buffer @param {Sampler} [sampler] */
  read(buffer, sampler) {
    const { gl } = this;
    const surface = this.surface(buffer);
    if (sampler?.isCube && !surface.derived.has("cube")) this.fillCube(buffer);
    const texture = (sampler?.isCube && surface.cube) || surface.halves[0];
    if (sampler?.filter === "mipmap" && !surface.derived.has("mipmaps")) {
      const target = sampler.isCube ? gl.TEXTURE_CUBE_MAP : gl.TEXTURE_2D;
      gl.bindTexture(target, texture);
      gl.generateMipmap(target);
      surface.derived.add("mipmaps");
    }
    return texture;
  }

  /** Its six faces are stacked in the buffer. @param {number} buffer */
  fillCube(buffer) {
    const { gl } = this;
    const [surface, [side]] = [this.surface(buffer), this.room(buffer)];
    if (!surface.cube) {
      surface.cube = newTexture(gl, gl.TEXTURE_CUBE_MAP);
      const levels = Math.floor(Math.log2(side)) + 1;
      gl.texStorage2D(gl.TEXTURE_CUBE_MAP, levels, surface.format, side, side);
    }
    this.bind([buffer], false, false);
    gl.bindTexture(gl.TEXTURE_CUBE_MAP, surface.cube);
    for (let face = 0; face < 6; face++) {
      const target = gl.TEXTURE_CUBE_MAP_POSITIVE_X + face;
      gl.copyTexSubImage2D(target, 0, 0, 0, 0, face * side, side, side);
    }
    surface.derived.add("cube");
  }

  /** Buffers of one size share their mask. @param {number[]} targets @param {boolean} isMasked */
  bind(targets, isMasked, toDraw = true) {
    const { gl } = this;
    if (targets[0] === SCREEN) return gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    const surfaces = targets.map((buffer) => this.surface(buffer));
    const key = [targets, surfaces.map((each) => each.swaps), isMasked, toDraw].join();
    const framebuffer = remembered(this.framebuffers, key, () => {
      const made = gl.createFramebuffer();
      gl.bindFramebuffer(gl.FRAMEBUFFER, made);
      const attachments = surfaces.map(({ halves }, index) => {
        const half = halves[toDraw ? halves.length - 1 : 0];
        const attachment = gl.COLOR_ATTACHMENT0 + index;
        gl.framebufferTexture2D(gl.FRAMEBUFFER, attachment, gl.TEXTURE_2D, half, 0);
        return attachment;
      });
      gl.drawBuffers(attachments);
      const mask = isMasked ? this.mask(this.room(targets[0])) : null;
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.RENDERBUFFER, mask);
      if (gl.checkFramebufferStatus(gl.FRAMEBUFFER) !== gl.FRAMEBUFFER_COMPLETE) {
        throw new Refusal("This device has no room for the demo's buffers. Try a smaller window.");
      }
      return made;
    });
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  }

  /** @param {Size} size */
  mask(size) {
    const { gl } = this;
    return remembered(this.masks, size.join(), () => {
      const mask = gl.createRenderbuffer();
      gl.bindRenderbuffer(gl.RENDERBUFFER, mask);
      gl.renderbufferStorage(gl.RENDERBUFFER, gl.DEPTH_COMPONENT16, ...size);
      return mask;
    });
  }

  /** If one is named again, it starts at zero. @param {number[]} buffers */
  forget(buffers) {
    for (const framebuffer of this.framebuffers.values()) this.gl.deleteFramebuffer(framebuffer);
    this.framebuffers.clear();
    for (const buffer of buffers) {
      const { halves = [], cube = null } = this.surfaces.get(buffer) ?? {};
      for (const texture of [...halves, cube]) this.gl.deleteTexture(texture);
      this.surfaces.delete(buffer);
    }
  }

  release() {
    this.forget([...this.surfaces.keys()]);
    for (const mask of this.masks.values()) this.gl.deleteRenderbuffer(mask);
  }
}

/** The plan's textures, and the samplers that everything is read through. */
class Uploads {
  /** @param {WebGL2RenderingContext} gl @param {BakedPlan} baked */
  constructor(gl, baked) {
    this.gl = gl;
    this.baked = baked;
    /** @type {Map<string, {texture: WebGLTexture, holds?: object}>} */
    this.copies = new Map();
    /** @type {Map<string, WebGLSampler>} */
    this.samplers = new Map();
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
  }

  /**
   * With `numbers` it is a table that changes, and those of one name and shape take turns.
   * @param {number} number
   * @param {string} name
   * @param {Numbers} [numbers]
   */
  texture(number, name, numbers) {
    const { gl } = this;
    const entry = this.baked.header.textures[number];
    const target = { flat: gl.TEXTURE_2D, volume: gl.TEXTURE_3D, cube: gl.TEXTURE_CUBE_MAP }[
      entry.kind
    ];
    const key = numbers ? [name, entry.kind, entry.pixels.shape].join() : String(number);
    const copy = remembered(this.copies, key, () => ({ texture: newTexture(gl, target) }));
    if (copy.holds !== (numbers ?? entry)) {
      const Kind = entry.pixels.type === "uint8" ? Uint8Array : Float32Array;
      const pixels = numbers ? new Kind(numbers) : loadArray(this.baked.data, entry.pixels, true);
      gl.bindTexture(target, copy.texture);
      this.upload(target, entry, pixels);
      copy.holds = numbers ?? entry;
    }
    return copy.texture;
  }

  /**
   * @param {number} target
   * @param {TextureEntry} entry
   * @param {Uint8Array | Uint16Array | Float32Array} given
   */
  upload(target, { pixels: { shape, type }, filter, srgb }, given) {
    const { gl } = this;
    const [rows, columns, stored] = shape.slice(-3);
    const limit = gl.getParameter(gl.MAX_TEXTURE_SIZE);
    if (Math.max(rows, columns) > limit) {
      const details = `It is ${columns}x${rows}, and the limit is ${limit} a side.`;
      throw new Refusal("One of the demo's images is too large for this device.", details);
    }
    // WebGL makes no mipmaps of three channels of sRGB or of floats.
    const [channels, pixels] = stored === 3 ? [4, withAlpha(given)] : [stored, given];
    const isWhole = filter === "nearest" || gl.getExtension("OES_texture_float_linear");
    const depth = type === "uint8" ? "8" : type === "float32" && isWhole ? "32F" : "16F";
    const name = channels === 1 ? "R" : channels === 2 ? "RG" : "RGBA";
    const format = srgb ? gl.SRGB8_ALPHA8 : gl[`${name}${depth}`];
    const layout = gl[name === "R" ? "RED" : name];
    const kind = [gl.UNSIGNED_BYTE, gl.HALF_FLOAT, gl.FLOAT][Math.log2(pixels.BYTES_PER_ELEMENT)];
    if (target === gl.TEXTURE_3D) {
      gl.texImage3D(target, 0, format, columns, rows, shape[0], 0, layout, kind, pixels);
    } else {
      const isCube = target === gl.TEXTURE_CUBE_MAP;
      for (let face = 0; face < (isCube ? 6 : 1); face++) {
        const side = isCube ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + face : target;
        const from = face * rows * columns * channels;
        gl.texImage2D(side, 0, format, columns, rows, 0, layout, kind, pixels, from);
      }
    }
    if (filter === "mipmap") gl.generateMipmap(target);
  }

  /** @param {Sampler} sampler */
  sampler({ wrap, filter }) {
    const { gl } = this;
    return remembered(this.samplers, wrap + filter, () => {
      const sampler = gl.createSampler();
      const near = filter === "nearest" ? gl.NEAREST : gl.LINEAR;
      const far = filter === "mipmap" ? gl.LINEAR_MIPMAP_LINEAR : near;
      gl.samplerParameteri(sampler, gl.TEXTURE_MAG_FILTER, near);
      gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, far);
      for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R]) {
        gl.samplerParameteri(sampler, axis, wrap === "repeat" ? gl.REPEAT : gl.CLAMP_TO_EDGE);
      }
      return sampler;
    });
  }
}

/** @param {Uint8Array | Uint16Array | Float32Array} rgb */
function withAlpha(rgb) {
  const count = (rgb.length / 3) * 4;
  const rgba =
    rgb instanceof Float32Array
      ? new Float32Array(count).fill(1)
      : rgb instanceof Uint16Array
        ? new Uint16Array(count).fill(0x3c00) // 1, as a half
        : new Uint8Array(count).fill(255);
  for (let at = 0; at < rgb.length; at++) rgba[at + Math.floor(at / 3)] = rgb[at];
  return rgba;
}

/** @param {WebGL2RenderingContext} gl @param {number} target */
function newTexture(gl, target) {
  const texture = gl.createTexture();
  gl.bindTexture(target, texture);
  return texture;
}

/**
 * A map's value, which is made if it is missing.
 * @template K, V
 * @param {Map<K, V>} map
 * @param {K} key
 * @param {() => NoInfer<V>} make
 */
function remembered(map, key, make) {
  if (!map.has(key)) map.set(key, make());
  return /** @type {V} */ (map.get(key));
}
