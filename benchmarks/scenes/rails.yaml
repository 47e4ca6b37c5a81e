shots:
  - effect: rails.glsl
    duration: 2
    camera:
      position: {keys: [{at: 0, value: [0.5, 1.4, -4]}, {at: 2, value: [1, 1.5, -3]}]}
      target: [0, 0.9, 3]
      fov: 60
    look:
      far: 40
      sun: {direction: [0.5, 0.8, -0.35]}
      shadows: {reach: 6}
      occlusion: {radius: 0.2}
