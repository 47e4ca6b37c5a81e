# Any value can be an expression. Variables share one between shots.
title: Expressions
bpm: 120
variables:
  kick: pulse(1, 5)  # 1 on every beat, then dying away
  accent: hsv(beat / 32, 0.85)
defaults:
  duration: 4 bars
  post:
    - bloom
    - vignette: {strength: 0.7 - 0.2 * kick}
shots:
  - effect: sphere_field
    params:
      radius: 0.5 + 0.12 * kick
      lamp_color: accent
  - effect: twist
    params:
      twist: 2 * noise(t / 2)
      width: mix(0.25, 0.55, smoothstep(0, 0.5, progress))
      edge_color: accent
