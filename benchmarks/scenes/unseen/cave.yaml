shots:
  - effect: cave.glsl
    duration: 2
    camera:
      position: {keys: [{at: 0, value: [0.1, 0.2, 0]}, {at: 2, value: [0.5, 0.3, 2]}]}
      target: [0.4, 0.3, 10]
      fov: 70
    look:
      far: 40
      sun: {direction: [0.2, 0.9, -0.35]}
      shadows: {reach: 8}
      occlusion: {radius: 0.4}
