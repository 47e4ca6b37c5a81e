shots:
  - effect: gears.glsl
    duration: 2
    camera:
      position: {keys: [{at: 0, value: [2.2, 0.8, -3.8]}, {at: 2, value: [1.4, 1, -3.6]}]}
      target: [0.2, 0, 0]
      fov: 55
    look:
      far: 30
      sun: {direction: [0.5, 0.6, -0.6]}
      shadows: {reach: 5}
      occlusion: {radius: 0.3}
