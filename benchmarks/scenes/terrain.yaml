shots:
  - effect: terrain.glsl
    duration: 2
    camera:
      position: {keys: [{at: 0, value: [0, 3.6, 0]}, {at: 2, value: [0.5, 3.7, 2]}]}
      target: [3, 1.5, 14]
      fov: 60
    look:
      far: 60
      sun: {direction: [0.7, 0.4, 0.2]}
      shadows: {reach: 12}
      occlusion: {radius: 0.5}
