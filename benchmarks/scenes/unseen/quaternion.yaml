shots:
  - effect: quaternion.glsl
    duration: 2
    camera:
      position: {keys: [{at: 0, value: [1.2, 0.9, -2.4]}, {at: 2, value: [1.6, 0.8, -2.1]}]}
      target: [0, -0.1, 0]
      fov: 50
    look:
      far: 24
      sun: {direction: [0.5, 0.8, -0.35]}
      shadows: {reach: 5}
      occlusion: {radius: 0.15}
