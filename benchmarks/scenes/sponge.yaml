shots:
  - effect: sponge.glsl
    duration: 2
    camera:
      position: {keys: [{at: 0, value: [1.7, 1.2, -1.5]}, {at: 2, value: [1.4, 1.3, -1.7]}]}
      target: [0, 0.1, 0]
      fov: 60
    look:
      far: 10
      sun: {direction: [0.5, 0.8, -0.35]}
      shadows: {reach: 3}
      occlusion: {radius: 0.12}
