shots:
  - effect: city.glsl
    duration: 2
    camera:
      position: {keys: [{at: 0, value: [0, 7, 0]}, {at: 2, value: [0.3, 6.6, 2]}]}
      target: [7, 1, 16]
      fov: 60
    look:
      far: 60
      sun: {direction: [0.5, 0.8, -0.35]}
      shadows: {reach: 12}
      occlusion: {radius: 0.5}
