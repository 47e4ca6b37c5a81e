shots:
  - effect: floor.glsl
    duration: 2
    camera:
      position: {keys: [{at: 0, value: [0, 0.25, 0]}, {at: 2, value: [0.3, 0.2, 2]}]}
      target: [2, 0.3, 12]
      fov: 60
    look:
      far: 80
      sun: {direction: [0.5, 0.8, -0.35]}
      shadows: {reach: 10}
      occlusion: {radius: 0.3}
