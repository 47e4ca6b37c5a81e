// A plan's program, compiled, and its uniforms.

/** @typedef {(at: WebGLUniformLocation | null, numbers: number[], byRows: boolean) => void} Setter */

/**
 * How many numbers each type of uniform takes, and the function that sets it.
 * @param {WebGL2RenderingContext} gl
 */
function uniformSetters(gl) {
  /** @type {Map<number, [number, Setter]>} */
  const setters = new Map();
  const vectors = /** @type {const} */ ([
    [1, "1", gl.FLOAT, gl.INT, gl.UNSIGNED_INT, gl.BOOL],
    [2, "2", gl.FLOAT_VEC2, gl.INT_VEC2, gl.UNSIGNED_INT_VEC2, gl.BOOL_VEC2],
    [3, "3", gl.FLOAT_VEC3, gl.INT_VEC3, gl.UNSIGNED_INT_VEC3, gl.BOOL_VEC3],
    [4, "4", gl.FLOAT_VEC4, gl.INT_VEC4, gl.UNSIGNED_INT_VEC4, gl.BOOL_VEC4],
  ]);
  for (const [size, digit, float, int, uint, bool] of vectors) {
    setters.set(float, [size, (at, numbers) => gl[`uniform${digit}fv`](at, numbers)]);
    setters.set(uint, [size, (at, numbers) => gl[`uniform${digit}uiv`](at, numbers)]);
    for (const type of [int, bool]) {
      setters.set(type, [size, (at, numbers) => gl[`uniform${digit}iv`](at, numbers)]);
    }
  }
  const shapes = /** @type {const} */ (["2", "3", "4", "2x3", "2x4", "3x2", "3x4", "4x2", "4x3"]);
  for (const shape of shapes) {
    setters.set(gl[`FLOAT_MAT${shape}`], [
      Number(shape[0]) * Number(shape[shape.length - 1]),
      (at, numbers, byRows) => gl[`uniformMatrix${shape}fv`](at, byRows, numbers),
    ]);
  }
  return setters;
}

/** It starts to compile when it is made. Call `finish` before anything else but `isDone`. */
class Compiled {
  /** @param {WebGL2RenderingContext} gl @param {ProgramEntry} entry @param {string[]} lines */
  constructor(gl, entry, lines) {
    this.gl = gl;
    this.entry = entry;
    this.program = gl.createProgram();
    this.shaders = [gl.FRAGMENT_SHADER, gl.VERTEX_SHADER].map((stage, index) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(stage));
      let line = 0;
      const text = entry.texts[index].map((step) => {
        line += step;
        return lines[line];
      });
      gl.shaderSource(shader, text.join("\n"));
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
      return shader;
    });
    gl.linkProgram(this.program);
    this.isFinished = false;
    /** @type {{name: string, set: (value: Value) => void}[]} */
    this.uniforms = [];
    /** @type {{name: string, target: number}[]} in the order of their texture units */
    this.samplers = [];
    /** @type {Set<string>} the ways in which it has been drawn */
    this.states = new Set();
    this.cost = 0; // seconds a pixel, once it has been timed
  }

  /** Whether `finish` would be quick, as far as the browser will say. */
  get isDone() {
    const parallel = this.gl.getExtension("KHR_parallel_shader_compile");
    return !parallel || this.gl.getProgramParameter(this.program, parallel.COMPLETION_STATUS_KHR);
  }

  finish() {
    if (this.isFinished) return this;
    const { gl, program, entry } = this;
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
      const logs = this.shaders.map((shader) => gl.getShaderInfoLog(shader));
      throw new Refusal(
        "This browser cannot compile one of the demo's shaders. Another browser may manage it.",
        [entry.author ?? entry.name, ...logs, gl.getProgramInfoLog(program)].join("\n").trim(),
      );
    }
    gl.useProgram(program);
    const setters = uniformSetters(gl);
    /** @type {Record<number, number>} */
    const targets = { [gl.SAMPLER_3D]: gl.TEXTURE_3D, [gl.SAMPLER_CUBE]: gl.TEXTURE_CUBE_MAP };
    for (let index = gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); index--; ) {
      const active = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, index));
      const declared = active.name.replace("[0]", "");
      const [name, location] = [plainName(declared), gl.getUniformLocation(program, declared)];
      const [size, setter] = setters.get(active.type) ?? [];
      if (!size || !setter) {
        gl.uniform1i(location, this.samplers.length);
        this.samplers.push({ name, target: targets[active.type] ?? gl.TEXTURE_2D });
        continue;
      }
      const held = new Array(size * active.size).fill(Number.NaN);
      /** @param {Value} value */
      const set = ({ numbers = [], shape = [] }) => {
        if (held.every((each, at) => each === (numbers[at] ?? 0))) return;
        for (let at = 0; at < held.length; at++) held[at] = numbers[at] ?? 0;
        setter(location, held, shape.length > 1);
      };
      if (Object.hasOwn(entry.defaults, declared)) set({ numbers: entry.defaults[declared] });
      this.uniforms.push({ name, set });
    }
    this.isFinished = true;
    return this;
  }
}
