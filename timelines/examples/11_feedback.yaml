# Feedback: a simulation that displaces a surface, a 2D shader behind it, and filters with memory.
title: Feedback

shots:
  - name: pond
    effect: shaders/pond.glsl
    duration: 10
    buffers:
      ripples: {effect: shaders/ripples.glsl, channels: [ripples], size: 256}   # it reads itself
    params: {water: ripples}
    backdrop: shaders/plasma.glsl
    post: [bloom]

  - name: echoes
    effect: blobs
    duration: 6
    post: [{feedback: {zoom: 3, spin: 40 * sin(t)}}]
    transition: {type: glitch, duration: 0.6}

  - name: mirrors
    effect: shaders/plasma.glsl
    duration: 6
    post: [{kaleidoscope: {angle: 10 * t, zoom: 0.6}}, lut]
    transition: pixelate
