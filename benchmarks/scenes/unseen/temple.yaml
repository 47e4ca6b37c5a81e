shots:
  - effect: temple.glsl
    duration: 2
    camera:
      position: {keys: [{at: 0, value: [8, 2, -11]}, {at: 2, value: [6.5, 2.2, -11.5]}]}
      target: [0, 2.3, -2]
      fov: 45
    look:
      far: 80
      sun: {direction: [0.7, 0.5, -0.5]}
      shadows: {reach: 16}
      occlusion: {radius: 0.5}
