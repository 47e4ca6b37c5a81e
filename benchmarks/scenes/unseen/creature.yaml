shots:
  - effect: creature.glsl
    duration: 2
    camera:
      position: {keys: [{at: 0, value: [3, 2, -3]}, {at: 2, value: [3.5, 1.8, -2.3]}]}
      target: [0, 0.9, 0.1]
      fov: 42
    look:
      far: 40
      sun: {direction: [0.5, 0.8, -0.35]}
      shadows: {reach: 6}
      occlusion: {radius: 0.3}
