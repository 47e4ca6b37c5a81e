# yaml-language-server: $schema=timeline.schema.json
title: My demo
# music: tune.ogg       # `marchline tempo tune.ogg` suggests its bpm and offset
bpm: 120
fade: {out: 1 bar}

defaults:               # for every shot; a shot's own keys win
  post: [bloom, vignette]

shots:
  - name: rings
    effect: rings.glsl  # your own effect, beside this file
    duration: 4 bars
    params:
      core: 0.33 + 0.06 * pulse()   # an expression: this one swells on every beat
      thickness:
        keys:                       # or keys, timed from the start of the shot
          - {at: 0, value: 0.02, ease: smooth}
          - {at: 2 bars, value: 0.08}
    look:
      sky: {zenith: "#070a1c", horizon: "#2a2450", ground: "#07060f", stars: 1}
    overlays:
      - {title: My demo, from: 1 bar, to: 3 bars, position: [0.5, 0.86], size: 0.12}

  - name: field
    effect: sphere_field  # `marchline effects` lists the others
    duration: 4 bars
    transition: {type: dissolve, duration: 1 bar}
    overlays:
      - scroller: Change demo.yaml or rings.glsl, and make this your own
