shots:
  - effect: drops.glsl
    duration: 2
    camera:
      position: {keys: [{at: 0, value: [1, 1.2, -5.5]}, {at: 2, value: [2, 1.4, -5]}]}
      target: [0, -0.1, 0]
      fov: 50
    look:
      far: 40
      sun: {direction: [0.5, 0.8, -0.35]}
      shadows: {reach: 8}
      occlusion: {radius: 0.4}
