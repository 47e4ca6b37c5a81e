shots:
  - effect: hall.glsl
    duration: 2
    camera:
      position: {keys: [{at: 0, value: [0.4, 1.3, 0]}, {at: 2, value: [0.7, 1.5, 2]}]}
      target: [-1.5, 2, 14]
      fov: 60
    look:
      far: 60
      sun: {direction: [0.5, 0.8, -0.35]}
      shadows: {reach: 14}
      occlusion: {radius: 0.5}
