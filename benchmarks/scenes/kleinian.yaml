shots:
  - effect: kleinian.glsl
    duration: 2
    camera:
      position: {keys: [{at: 0, value: [0.9, 0.55, -2.2]}, {at: 2, value: [0.8, 0.5, -1.8]}]}
      target: [0.2, 0.5, 1]
      fov: 65
    look:
      far: 16
      sun: {direction: [0.5, 0.3, -0.8]}
      shadows: {reach: 2}
      occlusion: {radius: 0.1}
