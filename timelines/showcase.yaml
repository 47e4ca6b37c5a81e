# Ember: one spark on a dark sea, and all that is inside it.
# The dive and the drop are tuned to pass `marchline check --flashes`: run it after a change.
# soundtrack.py lists the music's sections and hits. A bar is two seconds.
title: Ember
music: soundtrack.ogg
bpm: 120
fade: {in: 1 bar, out: 2 bars}

variables:
  fire: "#ff7020"                                       # the colour that every section shares
  kick: pulse(1, 4)
  crash: pulse(32, 3)                                   # the cymbal that opens every eight bars
  heartbeat: max(pulse(4, 3), 0.7 * pulse(4, 3, 0.75))
  surge: 2 * t + 0.7 * fract(beat) * (1 - fract(beat))  # beats into the shot, lunging on each
  gap: smoothstep(14.8, 15, beat % 16)                  # the silent beat that ends a riser
  act: (beat - 192) / 32                                # which eight bars of the dive these are
  flame: pick(act, fire, '#2080ff', '#ff8828')          # and their colour

anchors:
  # Smooth shapes and open water need neither, and draw much faster without.
  unshaded: &unshaded {shadows: {strength: 0}, occlusion: {strength: 0}}

  # A palette for each section.
  night: &night
    <<: *unshaded
    sun: {direction: [-0.5, 0.25, -1], color: "#70a0ff", intensity: 0.03}
    ambient: {color: "#3060c0", ground: "#100c18", intensity: 0.12}
    sky: {zenith: "#000104", horizon: "#142c4c", ground: "#010206", halo: 0.03, stars: 0.5}
  tide: &tide
    <<: *unshaded
    far: 26
    sun: {direction: [-0.8, 0.5, 0.1], color: "#a0f0ff", intensity: 1.5}
    ambient: {color: "#40b0c0", ground: "#104048", intensity: 0.4}
    sky: &tide_sky {zenith: "#000408", horizon: "#1c6470", ground: "#000408", halo: 0, stars: 0}
    fog: {density: 0}
  furnace: &furnace
    exposure: 1 + 0.15 * kick + 6 * crash
    sun: {direction: [0.1, 0.25, -1], color: "#ff9858", intensity: 3}
    ambient: {color: "#6088e0", ground: "#901020", intensity: 0.25}
    sky: &red_sky {zenith: "#08010a", horizon: "#900c20", ground: "#08010a", halo: 1.3, stars: 0}
  steel: &steel  # the furnace, with a cold light from the side
    <<: *furnace
    sun: {direction: [-0.8, 0.55, 0.35], color: "#b0d0ff", intensity: 2}
    sky: {<<: *red_sky, halo: 0}
  frost: &frost
    sun: {direction: [-0.6, 0.6, 0.3], color: "#e8f4ff", intensity: 1.6}
    ambient: {color: "#90c0ff", ground: "#102848", intensity: 0.35}
    sky: {zenith: "#285890", horizon: "#c8ecff", ground: "#103060", halo: 0}
    shadows: {strength: 0}

  caption: &caption
    {position: [0.05, 0.93], anchor: [0, 1], align: left, size: 0.042, shadow: 1, fade: 1 beat}
  credit: &credit
    {position: [0.083, 0.35], anchor: [0, 0], align: left, size: 0.036, shadow: 0, fade: 1 beat}

defaults:
  duration: 4 bars
  post: [bloom, vignette]

shots:
  # Opening, from bar 0. The spark lifts off the water, and turns out to be a world.
  - name: spark
    layers:
      - showcase/sea.glsl
      - effect: showcase/ember.glsl
        position: [0, 0.05 + 0.55 * progress, 0]
        scale: 0.25
        params: {heat: 0.1 + 0.5 * progress + 0.4 * mid, grain: 2}
    camera: {position: [1, 0.45, 6 - 2.5 * progress], target: [-0.7, 0.42, 0], fov: 30}
    look: {<<: *night, far: 40, reflections: 1}
    overlays:
      - text: M A R C H L I N E     P R E S E N T S
        from: 1.5 bars
        to: 3.75 bars
        fade: 2 beats
        position: [0.32, 0.38]
        size: 0.034
        color: "#c0d4f0"
        shadow: 0

  - name: title
    effect: showcase/ember.glsl
    rotation: [2 * t, 0, 0]
    params: {heat: 0.04 + 0.12 * progress + 0.15 * exp(-2 * t), grain: 9}
    camera:
      position: [0, 1.05, 1.1 - 0.2 * progress]
      target: [0, 1.08, 0]
      roll: 10 * (1 - progress) ^ 2
      fov: 40
    look:
      <<: *night
      glow: {color: fire, intensity: 0.6 + 1.5 * level, radius: 0.012}
    overlays:
      - logo: showcase/title.svg
        to: 3.75 bars
        fade: {in: 1 beat, out: 2 beats}
        position: [0.5, 0.33]
        size: 0.12 + 0.015 * progress

  # Build, from bar 8. The fire spreads, then learns to blend, to carve and to divide.
  - name: lanterns
    effect: sphere_field
    transition: {type: dissolve, duration: 2 beats, color: fire}
    params:
      radius: 0.5
      lamps: 0.04 + 0.035 * floor(t / 2)  # more catch on each bar
      color: "#506078"
      lamp_color: fire * (0.5 + 1.2 * pulse(2, 2))
    camera:
      position: [0.2, 0.3, -1.6 * t]
      target: [1.6 - 0.2 * t, 0.9, -1.6 * t - 4]
      roll: 25 - 4 * t
      aperture: 0.018
    look: {<<: *night, far: 20, sun: {direction: [0.5, 0.6, -0.6], color: "#70a0ff", intensity: 2}}
    post: [bloom]

  - name: melt
    layers:
      - showcase/sea.glsl
      - effect: showcase/ember.glsl
        position: [0, "-0.9 + 2.8 * smoothstep(0, 9, t)", 0]
        blend: 1.2
        params: {heat: 0.15 + 0.2 * kick}
      - effect: showcase/ember.glsl  # a drop that it leaves behind
        position: [0, "-0.5 + 1.2 * sin(pi * smoothstep(3.5, 9, t))", 0]
        scale: 0.2
        blend: 0.7
        params: {heat: 0.7 + 0.5 * kick, grain: 1}
    camera:
      position: [-2 + 2 * progress, 2 - 1.6 * progress, 3.2 + 2.2 * progress]
      target: [1, 1.4 * progress, 0]
    look: &forge
      <<: *tide
      lights: {position: [0, 1.9, 0], color: fire, intensity: 1.5 + 1.5 * kick}

  - name: carve
    transition: {type: morph, duration: 3 beats, ease: smooth}
    layers:
      - effect: menger
        position: [0, 1.9, 0]
        rotation: [45, 0, 35 + 6 * t]
        params: {endless: false, iterations: 3}
        material: {color: "#506070", roughness: 0.4, emission: black}
      - effect: showcase/ember.glsl
        combine: subtract
        position: [0, 1.9, 0]
        scale: 0.95 + 0.027 * surge
        params: {heat: 0.3 + 0.4 * kick}
      - {effect: showcase/ember.glsl, position: [0, 1.9, 0], scale: 0.3, params: {heat: 1 + kick}}
      - showcase/sea.glsl
    camera:
      position: [2.2 * progress, 0.4 + 0.5 * progress, 5.2 - 2.6 * progress]
      target: [1 - 1.7 * progress, 1.45 + 0.35 * progress, 0]
      fov: 45
      roll: 0
    look: *forge

  - name: pyramid
    layers:
      - effect: sierpinski
        position: [0, 1, 0]
        scale: 3
        params:
          iterations: min(1 + floor(t), 5)  # it divides again every two beats
          color: "#303840"
          core_color: "#181818"
      - showcase/sea.glsl
      - effect: showcase/ember.glsl
        position: [0, 1, 0]
        scale: 0.25
        params: {heat: 1.1 + 0.6 * kick}
    camera:
      target: [0, 1.6 - 0.5 * progress, 0]
      orbit: {angle: 180 - 30 * (1 - progress) ^ 2, elevation: -10, radius: 6}
      dolly: 0.4 * progress ^ 2
      fov: 55
      shake: {amount: 0.6 * progress ^ 3, speed: 12}
    look:
      <<: *tide
      exposure: 1 - 0.93 * gap
      sun: {direction: [0, 0.2, -1], color: "#90f0ff", intensity: 0.3}
      sky: {<<: *tide_sky, horizon: "#103c48", halo: 0.3 + 0.4 * progress}
      lights: {position: [0, 1, 0], color: fire, intensity: 10 + 25 * progress + 10 * kick}
    post:
      - light_shafts: {tint: white, strength: 0.55, threshold: 8}
      - bloom
      - vignette: {strength: 0.85}

  # Drop, from bar 24. The cuts come faster, and everything lunges with the kick.
  - name: canyon
    effect: mandelbox
    params: &windows
      scale: 3
      iterations: 6
      color: "#888898"
      core_color: fire * (0.5 + 1.2 * kick)
    camera:
      position: [1.05, 2.48, 4.4 - 0.4 * surge]  # two of the box's clefts cross on this line
      target: [1.05 - 0.4 * sin(t / 2), 2.35, 3.4 - 0.4 * surge]
      fov: 75
      roll: 20 * cos(t / 2.5)
    look: &box
      <<: *furnace
      far: 4.6
      fog: {density: 0.04}
      shadows: {strength: 0}
      occlusion: {radius: 0.12, strength: 1.4}

  - name: shaft
    duration: 2 bars
    layers:
      - {effect: menger, params: {color: "#a0a0b8", hole_color: fire * 0.4 * kick}}
      - effect: showcase/ember.glsl
        position: &runner [0.1 * cos(2 * t), 0.1 * sin(2 * t), -0.45 * surge - 1.1]
        scale: 0.06
        params: {heat: 1 + kick, grain: 2}
    camera:
      position: [0.12, -0.1, -0.45 * surge]
      target: [0.35, 0.05, -0.45 * surge - 1]
      roll: 20 + 12 * t
    look:
      <<: *furnace
      sun: {intensity: 0}
      shadows: {strength: 0}
      lights: {position: *runner, color: "#ff9050", intensity: 0.35}

  - name: city
    effect: mandelbox
    duration: 2 bars
    params: {<<: *windows, scale: 3 - 0.03 * surge}
    camera:
      position: [1.8 - 2.2 * progress, 4.3 + 1.1 * progress, 4 - 0.8 * progress]
      target: [0, 3.9, 0]
      roll: 18 - 24 * progress
    look: {<<: *box, far: 13}
    post: [bloom]

  - name: fold
    layers:
      - effect: kaleidoscope
        params: &fold
          angles:  # a new shape on each bar
            ease: out_cubic
            keys:
              - {at: 0, value: [0, 0, 0]}
              - {at: 1 bar, value: [-10, 0, 12]}
              - {at: 2 bars, value: [12, -14, 0]}
              - {at: 3 bars, value: [25, 0, -10]}
              - {at: 4 bars, value: [0, 22, 20]}
          sway: 0
          scale: 3 + 0.12 * kick
          color: "#302838"
          tip_color: "#b0b0c0"
          core_color: fire * (0.3 + 0.8 * kick)
      - &spark {effect: showcase/ember.glsl, scale: 0.1, params: {heat: 0.8 + kick, grain: 2}}
    camera:
      position: [1.3 - 1.9 * progress, 0.8 - 1.2 * progress, 1.45 + 0.25 * progress]
      target: [-0.5 + 0.8 * progress, 0, 0]
      roll: 20 - 30 * progress
    look: *steel

  - name: hall
    effect: twist
    duration: 2 bars
    params:
      twist: 0.7 + 0.05 * surge
      wring: 0
      color: "#283050"
      edge_color: "#ffc080"
      floor_color: "#301418"
    camera:
      position: [0, 0.6, -surge]
      target: [-0.8, 2, -surge - 4]
      roll: -12 + 5 * t
    look: {<<: *furnace, sky: {<<: *red_sky, horizon: "#681830", halo: 1}}

  - name: core
    duration: 2 bars
    layers:
      - effect: kaleidoscope
        params:
          <<: *fold
          angles: [1.5 * surge, 0, 10 - 2.5 * surge]
          core_color: fire * (0.02 + 0.06 * kick)
      - *spark
    camera: {position: [0, 0, 1.3 - 0.9 * progress], target: [0, 0, 0], roll: -15 * t, fov: 90}
    look: *steel

  # Breakdown, from bar 40. The ember is the only warm thing left.
  - name: vaults
    layers:
      - effect: apollonian
        params: {iterations: 5, color: "#203858", trim_color: "#80a8d0", core_color: white}
      - effect: showcase/ember.glsl
        position: [1, 0.47 + 0.02 * sin(t), -0.12 * t - 0.45]
        scale: 0.03
        params: {heat: 0.4 + mid, grain: 2}
    camera:
      position: [1.03, 0.42, -0.14 * t]
      target: [1 + 0.12 * progress, 0.47 + 0.04 * progress, -0.12 * t - 0.45]
      fov: 62
      aperture: 0.008
    look: {<<: *frost, far: 4.5, exposure: 1 + 25 * crash}
    post: [vignette]

  - name: heart
    effect: julia
    duration: 2 bars
    scale: 1 + 0.05 * heartbeat
    params: {iterations: 8, color: "#5078a8", tip_color: white, core_color: fire}
    camera:
      position: [1.1 - 0.7 * progress, 0.7, 2.1 - 0.3 * progress]
      target: [-0.45, 0.1, 0]
      aperture: 0.012
    look: {<<: *frost, lights: {position: [0, 0, 0], color: fire, intensity: 0.3 + 2 * heartbeat}}
    post: [vignette]

  - name: seed
    effect: mandelbulb_zoom
    duration: 2 bars
    params:
      dive: 1
      depth: 0.33 * (1 - progress)  # draws back before the plunge
      color: "#305888"
      tip_color: "#d0e8ff"
      core_light: 1 + 4 * progress ^ 2
    camera: {fov: 60}
    look:
      <<: *frost
      exposure: 1 - 0.5 * progress - 0.45 * gap
      sky:
        zenith: blend('#285890', '#020410', progress)
        horizon: blend('#c8ecff', '#182848', progress)
        ground: blend('#103060', '#020108', progress)
        halo: 0
    post: [vignette]

  # Climax, from bar 48. One dive, past a magnification of 10^21, which changes colour on each hit.
  - name: dive
    effect: mandelbulb_zoom
    duration: 20 bars
    params:
      dive: 1
      depth: 0.56 * (t - 1.5 * tanh(t / 1.5))  # gathers speed, then holds it
      color: pick(act, '#182038', '#201060', '#083040')
      tip_color: pick(act, '#7080a8', '#a838a8', '#b88848')
      core_color: flame
      core_light: 1.7 + 2 * pulse(4, 1)
      core_height: 0.75
    camera: {fov: 60}
    look:
      sky:
        zenith: pick(act, '#285080', '#582090', '#107080')
        horizon: pick(act, '#182848', '#281858', '#0c4858')
        ground: "#020108"
      sun: {intensity: 2.6}
      shadows: {strength: 0}
      occlusion: {strength: 1.4}
      fog: {density: 0.45}
    post:
      # The edges rush past and would flicker if they were bright, so they carry the beat instead.
      - vignette:
          strength: 1
          radius: 0
          color: flame * (0.03 * kick + 5 * crash + 3 * remap(t, 37.5, 40, 0, 1) ^ 5)
    overlays:
      - <<: *caption
        text: [× 1 000, "If this view is a metre wide, the bulb is now a kilometre"]
        from: 2.25 bars
        to: 4.75 bars
      - {<<: *caption, from: 6.25 bars, to: 8 bars, text: [× 10 000 000, The Earth]}
      - <<: *caption
        text: [× 10 000 000 000 000, Neptune's orbit]
        from: 11.5 bars
        to: 13.5 bars
      - {<<: *caption, from: 18.5 bars, text: [× 1 000 000 000 000 000 000 000, The Milky Way]}

  # Credits, from bar 68. The dive ends on the first shot's sea, and the ember is its sun.
  - name: dawn
    duration: 8 bars
    layers:
      - showcase/sea.glsl
      - effect: showcase/ember.glsl
        position: [0, 0.1 + 1.6 * progress, -14]
        scale: 1.3
        params: {heat: 1.8 + 0.5 * mid, color: "#ff9038"}
    camera:
      position: [0, 0.55, 5 + 2 * progress]
      target: [-1.2 - 0.5 * progress, 0.8, 0]
      fov: 30
    look:
      <<: *night
      far: 50
      reflections: 1
      sun: {direction: [0, 0.03, -1], color: fire, intensity: 0.1}
      sky:
        zenith: "#020c28"
        horizon: "#504878"
        halo: 0.3 + 0.4 * progress
        stars: 0.5 - 0.5 * progress
      exposure: 1 + 12 * exp(-4 * t)
    post:
      - bloom
      - vignette: {color: flame * 6 * exp(-4 * t)}  # the dive's glare dies away
    overlays:
      - logo: showcase/title.svg
        from: 2 beats
        position: [0.08, 0.26]
        anchor: [0, 0.5]
        size: 0.075
      - <<: *credit
        text: ["Pictures: distance functions", "Music: synthesised in Python"]
        from: 1 bar
        to: 2.75 bars
      - <<: *credit
        text:
          - Thanks to John Hart for sphere tracing,
          - Daniel White and Paul Nylander for the Mandelbulb,
          - and Tom Lowe for the Mandelbox
        from: 2.75 bars
        to: 5 bars
      - {<<: *credit, from: 5 bars, text: ["Made with Marchline. Your turn:", marchline new demo]}
