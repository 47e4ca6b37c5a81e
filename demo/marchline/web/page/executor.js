// Draws a plan with WebGL 2, as render/gpu/executor.py does with OpenGL.

const BAND_SECONDS = 0.04; // so that the page stays responsive, and Windows never resets the GPU
const FIRST_BAND = 2 ** 15; // pixels, of a program that has not been timed
const QUICK_DRAW = 0.003; // seconds; such draws are waited for only now and then
const COMPILING_AT_ONCE = 8;

/** In seconds. */
function now() {
  return performance.now() / 1000;
}

class Executor {
  /** @param {WebGL2RenderingContext} gl @param {BakedPlan} baked @param {Size} size the output's */
  constructor(gl, baked, size) {
    this.gl = gl;
    this.header = baked.header;
    /** @type {Size} */
    this.size = size;
    /** @type {Size} */
    this.picture = size;
    this.buffers = new Buffers(gl, baked.header, size);
    this.uploads = new Uploads(gl, baked);
    /** @type {Map<number, Compiled>} */
    this.programs = new Map();
    this.unwaited = 0;
    this.probe = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.probe);
    const texel = newTexture(gl, gl.TEXTURE_2D);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 1, 1);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texel, 0);
    gl.enable(gl.SCISSOR_TEST);
  }

  /** @param {Size} size */
  resize(size) {
    this.buffers.release();
    this.size = size;
    this.buffers = new Buffers(this.gl, this.header, size);
  }

  /**
   * Queue the draws. The picture is `scale` of the output's width.
   * @param {Draw[]} plan
   */
  run(plan, scale = 1) {
    const [width, height] = this.size.map((side) => Math.max(Math.round(side * scale), 1));
    this.picture = [width, height];
    for (const draw of plan.filter((each) => each.vertices)) {
      this.draw(draw);
      this.buffers.swap(draw.targets);
    }
  }

  /**
   * Draw at full size in bands, and pause after each that has been waited for.
   * @param {Draw[]} plan
   */
  *steps(plan) {
    this.picture = this.size;
    // Nothing may show the canvas between the picture and its overlays.
    const shown = plan.filter((draw) => draw.targets[0] === SCREEN);
    for (const draw of plan.filter((each) => each.vertices && each.targets[0] !== SCREEN)) {
      const compiled = this.compiled(draw).finish();
      const [width, height] = this.sizeOf(draw.targets[0]);
      if (compiled.cost && compiled.cost * width * height < QUICK_DRAW && this.unwaited++ < 16) {
        this.draw(draw);
      } else {
        if (this.unwaited) this.wait();
        let slowest = 0; // a cheap band, of sky perhaps, says nothing of the next
        for (let bottom = 0, rows = 0; bottom < height; bottom += rows) {
          const cost = Math.max(compiled.cost, slowest) || BAND_SECONDS / FIRST_BAND;
          rows = Math.min(8 * Math.ceil(BAND_SECONDS / cost / width / 8), height - bottom);
          const begun = now();
          this.draw(draw, bottom, rows);
          this.wait();
          slowest = Math.max(slowest, (now() - begun) / (Math.max(rows, 8) * width), 1e-12);
          yield;
        }
        compiled.cost = slowest;
      }
      this.buffers.swap(draw.targets);
    }
    this.run(shown);
  }

  /**
   * Compile each new program and upload each texture. It pauses with the share done, and whether
   * it is waiting for the browser. It changes no picture.
   * @param {Draw[]} plan
   * @returns {Generator<[share: number, isWaiting: boolean]>}
   */
  *prepare(plan) {
    const firsts = [...new Map(plan.map((draw) => [draw.program, draw])).values()];
    const fresh = firsts.filter((draw) => !this.programs.get(draw.program)?.isFinished);
    for (const draw of firsts) {
      const done = fresh.indexOf(draw);
      if (done >= 0) {
        for (const next of fresh.slice(done, done + COMPILING_AT_ONCE)) this.compiled(next);
        while (!this.compiled(draw).isDone) yield [done / fresh.length, true];
      }
      for (const each of plan) if (each.program === draw.program) this.warm(each);
      if (done >= 0) yield [(done + 1) / fresh.length, false];
    }
  }

  /** Wait until everything that is queued has been drawn. */
  wait() {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.probe);
    gl.scissor(0, 0, 1, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    this.unwaited = 0;
  }

  /**
   * Drivers finish compiling at the first draw in each state. This one is of a single pixel, in
   * buffers of its own, since a draw of none may be dropped.
   * @param {Draw} draw
   */
  warm(draw) {
    const compiled = this.compiled(draw).finish();
    for (const [name, { texture, numbers }] of draw.values) {
      if (texture !== undefined && !numbers) this.uploads.texture(texture, name);
    }
    const formats = draw.targets.map((target) => this.header.buffers[target].format);
    const state = [draw.blend, draw.mask, formats].join();
    if (compiled.states.has(state) || draw.targets[0] === SCREEN) return;
    compiled.states.add(state);
    const { buffers, size, picture } = this;
    this.size = this.picture = [1, 1];
    this.buffers = new Buffers(this.gl, this.header, this.size);
    this.draw(draw, 0, 1);
    this.wait();
    this.buffers.release();
    Object.assign(this, { buffers, size, picture });
  }

  /** @param {Draw} draw */
  compiled({ program }) {
    const { gl, header } = this;
    const make = () => new Compiled(gl, header.programs[program], header.lines);
    return remembered(this.programs, program, make);
  }

  /** @param {number} buffer */
  sizeOf(buffer) {
    return sizeOf(this.header.buffers[buffer], this.size, this.picture);
  }

  /** @param {Draw} draw @param {number} [rows] */
  draw(draw, bottom = 0, rows) {
    const { gl } = this;
    const [compiled, size] = [this.compiled(draw).finish(), this.sizeOf(draw.targets[0])];
    /** @type {Map<string, Numbers>} */
    const supplied = new Map();
    supplied.set("outputSize", this.size).set("pictureSize", this.picture);
    supplied.set("resolution", size).set("viewport", [0, 0, ...size]);
    // Making a texture binds it, so none is given its unit until all have been made.
    const reads = compiled.samplers.map(({ name }) => this.read(draw, name, supplied));
    this.buffers.bind(draw.targets, draw.mask !== "NONE");
    reads.forEach(([texture, sampler], unit) => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(compiled.samplers[unit].target, texture);
      gl.bindSampler(unit, this.uploads.sampler(sampler));
    });
    gl.useProgram(compiled.program);
    for (const { name, set } of compiled.uniforms) {
      const value = supplied.has(name) ? { numbers: supplied.get(name) } : draw.values.get(name);
      if (value) set(value);
    }
    gl.viewport(0, 0, ...size);
    gl.scissor(0, bottom, size[0], rows ?? size[1]);
    gl[draw.blend === "REPLACE" ? "disable" : "enable"](gl.BLEND);
    gl.blendFunc(gl.ONE, draw.blend === "ADD" ? gl.ONE : gl.ONE_MINUS_SRC_ALPHA);
    gl[draw.mask === "NONE" ? "disable" : "enable"](gl.DEPTH_TEST);
    gl.depthFunc(draw.mask === "WRITE" ? gl.ALWAYS : gl.LESS);
    gl.depthMask(draw.mask === "WRITE");
    gl.drawArrays(gl.TRIANGLES, 0, draw.vertices);
  }

  /**
   * What a sampler reads. For a buffer, it supplies the uniforms that give the part in use.
   * @param {Draw} draw
   * @param {string} name
   * @param {Map<string, Numbers>} supplied
   * @returns {[WebGLTexture | null, Sampler]}
   */
  read(draw, name, supplied) {
    const { buffer, sampler, texture, numbers } = draw.values.get(name) ?? {};
    if (texture !== undefined) {
      return [this.uploads.texture(texture, name, numbers), this.header.textures[texture]];
    }
    if (buffer === undefined) return [null, { wrap: "clamp", filter: "nearest" }];
    const { smooth, isState } = this.header.buffers[buffer];
    const [width, height] = this.sizeOf(buffer);
    const [x, y] = this.buffers.room(buffer).map((side) => 1 / side);
    supplied.set(`${name}Size`, [width, height]).set(`${name}Texel`, [x, y]);
    supplied.set(`${name}Extent`, [width * x, height * y, (width - 0.5) * x, (height - 0.5) * y]);
    // WebGL refuses a draw that could read its own target, even if it never does.
    const isTarget = !isState && draw.targets.includes(buffer);
    return [
      isTarget ? null : this.buffers.read(buffer, sampler),
      sampler ?? { wrap: "clamp", filter: smooth ? "linear" : "nearest" },
    ];
  }
}
