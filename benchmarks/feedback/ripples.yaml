shots:
  - effect: show.glsl
    duration: 60
    channels: [a]
    buffers: {a: {effect: ../../timelines/examples/feedback_ripples.glsl, channels: [a]}}
