# Any value can be keys. Change bpm, or a duration, and they keep their places.
title: Keys
bpm: 110
shots:
  - effect: primitives
    duration: 4 bars
    params:
      bounce: 0
      radius:
        loop: true
        keys:
          - {at: 0, value: 0.4, ease: out_elastic}  # an ease leads to the next key
          - {at: 3 beats, value: 0.9, ease: in_cubic}
          - {at: 1 bar, value: 0.4}
      cube_color:
        ease: smooth                                # for every key that names none
        keys:
          - {at: 0%, value: teal}
          - {at: 50%, value: "#ffb000"}
          - {at: 100%, value: orchid}
    camera:
      fov:
        keys:
          - {at: 0, value: 60, ease: [0.7, 0, 0.2, 1]}  # a cubic Bézier
          - {at: 100% - 1 bar, value: 35}
