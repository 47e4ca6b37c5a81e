# What `marchline doctor` draws. pictures.py has the closed forms of the first two.
shots:
  - name: ball
    effect: ball.glsl
    duration: 1
    camera: {position: [0, 0, 4], target: [0, 0, 0], fov: 40}
    material: {color: white, roughness: 1}
    look:
      sun: {direction: [0, 1, 1], color: white, intensity: 1}
      ambient: {intensity: 0}
      sky: {zenith: black, horizon: black, ground: black, halo: 0}
  - {name: ramp, effect: ramp.glsl, duration: 1}
  - {name: shapes, effect: primitives, duration: 1, post: [bloom]}
  - {name: fractal, effect: mandelbulb, duration: 1}
