# Values from a GNU Rocket project.
title: Rocket
bpm: 120
rocket: {file: 7_rocket.rocket, rows_per_beat: 8}
shots:
  - effect: primitives
    duration: 4 bars
    params:
      radius: track("ball:radius")
    camera:
      orbit:
        angle: track("camera:angle")
