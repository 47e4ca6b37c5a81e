shots:
  - effect: show.glsl
    duration: 60
    channels: [a]
    buffers: {a: {effect: ../../timelines/examples/shaders/ripples.glsl, channels: [a]}}
