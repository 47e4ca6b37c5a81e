shots:
  - effect: foam.glsl
    duration: 2
    camera:
      position: {keys: [{at: 0, value: [0.9, 0.45, -0.2]}, {at: 2, value: [1.05, 0.5, 0.1]}]}
      target: [0, 0.2, 1.5]
      fov: 60
    look:
      far: 12
      sun: {direction: [0.5, 0.8, -0.35]}
      shadows: {reach: 2}
      occlusion: {radius: 0.08}
