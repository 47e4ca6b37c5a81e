# scenes/bulb.yaml with the bundled effect, for `speed.py --ours`.
shots:
  - effect: mandelbulb
    params: {iterations: 8}
    duration: 2
    camera:
      position: {keys: [{at: 0, value: [1.5, 0.9, -1.0]}, {at: 2, value: [1.3, 1.0, -1.2]}]}
      target: [0, 0.1, 0]
      fov: 60
    look:
      far: 6
      sun: {direction: [0.5, 0.8, -0.35]}
      shadows: {reach: 2}
      occlusion: {radius: 0.06}
