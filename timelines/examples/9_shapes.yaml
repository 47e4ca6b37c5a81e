# Solid text whose letters arrive and leave one by one, and a word that melts into a mesh.
title: Shapes
bpm: 120
defaults:
  duration: 4 bars
  post: [bloom]
shots:
  - effect: text
    params:
      text: [GREETINGS, TO ALL]
      depth: 0.15
      hues: 1
      wave: 0.12
      reveal: smoothstep(0, 2, t)
      scatter: 8 * smoothstep(6, 9, t)

  - layers:
      - {effect: mesh, rotation: [0, 20 * t, 0], scale: 1.3, position: [0, 0, -0.7]}
      - effect: text
        params: {text: KNOT, depth: 0.4, bevel: 0.05, rounding: 1}
        scale: 0.5
        blend: 0.15
        material: {metallic: 0.7, roughness: 0.25}
    transition: crossfade
