# Titles, a credit roll, and a scroller that runs on across the cut.
title: Text
bpm: 120
fade: {out: 1 bar}
defaults:
  duration: 4 bars
  look: {exposure: 0.6}
overlays:
  - scroller: Greetings to everyone who ever made a pixel move
    from: 1 bar
    to: sphere_field + 1 bar
    color: gold
shots:
  - effect: twist
    overlays:
      - title: Überschall
        from: 1 beat
        to: 3 bars
        size: 0.16 + 0.02 * progress
      - {text: a very small demo, from: 1 bar, to: 3 bars, position: [0.5, 0.63]}
  - effect: sphere_field
    transition: crossfade
    look: {exposure: 0.25}
    overlays:
      - credits: [Shapes, distance functions, "", Light, one sun, "", Thank you for watching]
        from: 1 bar
