shots:
  - effect: gyroid.glsl
    duration: 2
    camera:
      position: {keys: [{at: 0, value: [0.1, 0.1, 0]}, {at: 2, value: [0.2, 0, 2]}]}
      target: [0.5, 0.3, 12]
      fov: 70
    look:
      far: 40
      sun: {direction: [0.3, 0.5, -0.8]}
      shadows: {reach: 4}
      occlusion: {radius: 0.3}
