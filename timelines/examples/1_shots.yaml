# Shots play end to end. An effect and a duration are enough for one.
title: Shots
bpm: 120
fade: 1 beat
defaults:
  duration: 2 bars
  post: [bloom, vignette]
shots:
  - effect: primitives
  - effect: blobs
    params: {count: 6, hue: 0.9}
    transition: {type: wipe, duration: 2 beats, angle: 20}
  - effect: sierpinski
    transition: {type: morph, duration: 1 bar, ease: smooth}
