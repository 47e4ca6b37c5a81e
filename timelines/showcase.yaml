# Ember: the last light in a drowned crypt kindles a world, and rises as its sun.
# It follows the notes in soundtrack.mid, which `marchline parts` lists. A bar is two seconds.
# The drop and the dive are tuned to pass `marchline check --flashes`: run it after a change.
title: Ember
music: soundtrack.ogg
midi: soundtrack.mid
fade: {in: 1 bar, out: 2 bars}

variables:
  fire: "#ff9048"
  kick: hit("kick", 6)
  bell: hit("Bells", 2.5)
  crash: hit("crash", 5)
  stride: beat + 0.6 * fract(beat) * (1 - fract(beat))  # a clock that lunges on each beat
  snap: floor(beat) + 1 - (1 - fract(beat)) ^ 4         # and one that jumps, and then rests
  gap: smoothstep(94.8, 95, beat % 96) * (beat < 192)   # the silent beat that ends a riser
  walk: 0.5 * (beat - 32) + 0.6 * max(stride - 144, 0)  # the way along the nave
  # The dive has four acts of eight seconds. Each ends in a plunge, which a glare hides.
  fall: clamp(time - 96, 0, 32)
  act: min(fall // 8, 3)
  plunges: min(fall // 8 + smoothstep(7.6, 8, fall % 8), 3)
  depth: 0.45 * fall - 0.6 * tanh(fall / 2) + 5.4 * plunges
  glare: smoothstep(7.3, 7.65, fall % 8) + exp(-12 * (fall % 8))

anchors:
  ember: &ember {effect: showcase/ember.glsl}
  sea: &sea {effect: showcase/sea.glsl, params: {drops: Bells}}
  # A feature with no strength is not compiled in, so these also save time.
  unshaded: &unshaded {shadows: {strength: 0}, occlusion: {strength: 0}}
  night: &night {zenith: "#01040c", horizon: "#0c3450", ground: "#01040c", halo: 0, stars: 0.5}
  caption: &caption {position: [0.98, 0.86], anchor: [1, 0.5], size: 0.04, fade: 1 beat}
  credit: &credit {position: [0.5, 0.17], size: 0.04, fade: 1 beat, shadow: 0}

defaults:
  duration: 2 bars
  look: {exposure: (1 + 4 * crash) * (1 - 0.9 * gap)}
  post: [bloom]

scenes:
  # The spark wakes on the water, and flares with each bell.
  crypt:
    layers:
      - showcase/crypt.glsl
      - *sea
      - <<: *ember
        position: &spark [0, 0.08 + 1.1 * progress ^ 2, 0]
        scale: 0.08
        params: {heat: 0.4 + 2 * bell}
    camera:
      position: [0.75 - 0.5 * progress, 0.22 + 0.25 * progress, 1.7 + 2.2 * progress]
      target: [-0.3 - 0.3 * progress, 0.25 + 1.1 * progress, 0]
      fov: 52
    look:
      far: 16
      reflections: 1
      occlusion: {strength: 0}
      ambient: {color: "#2080b0", ground: "#103848", intensity: 0.03}
      sun: {intensity: 0}
      sky: {zenith: "#083448", horizon: "#083448", ground: black, halo: 0}
      fog: {density: 0.05}
      lights:
        - position: *spark
          color: "#ffb070"
          intensity: 0.15 + 2 * progress + 4 * bell
          radius: 0.08

  # Solid letters from an SVG.
  title:
    layers:
      - effect: outline
        params: {image: showcase/title.svg, depth: 0.22, bevel: 0.02}
        position: [0, 0.48, 0]
        material: {color: "#9098a8", roughness: 0.4}
      - *sea
      - <<: *ember
        position: &lamp [1.6 * progress - 1.6, 0.2 + 1.1 * progress ^ 3, 0.9]
        scale: 0.06
        params: {heat: 1 + 2 * bell}
    camera:
      position: [-3 + 3.4 * progress, 0.55, 3.3 + 1.6 * progress ^ 0.7]
      target: [-0.45 + 0.45 * progress, 0.76, 0]
      fov: 40
    look:
      <<: *unshaded
      far: 11
      reflections: 1
      sun: {direction: [0.6, 0.6, -0.3], color: "#60a0ff", intensity: 1}
      ambient: {color: "#4080c0", ground: black, intensity: 0.1}
      sky: *night
      lights: [{position: *lamp, color: fire, intensity: 1.5 + 2.5 * bell}]

  # No sun and no lamp: each kick lights one more arch, and the arches light the stone.
  nave:
    layers:
      - effect: showcase/crypt.glsl
        params:
          lit: hits("kick") + 0.5
          front: -walk - 30 * since("kick")
          color: fire * 4
          aisle_color: "'#1070b0' * 4"
      - *sea
      - {<<: *ember, position: [0, 0.7, -walk - 0.5], scale: 0.09}
    camera: {position: [0.4 * cos(t / 3), 0.5, 2 - walk], target: [0, 1.3, -3 - walk], fov: 62}
    look:
      far: 28
      bounces: 1
      sun: {intensity: 0}
      sky: {zenith: black, horizon: black, ground: black, halo: 0}

  # Each lantern flares on its own pitch of the arpeggio.
  crowd:
    layers:
      - *sea
      - effect: showcase/lantern.glsl
        copies: 120
        position:
          - 0.5 * sqrt(i) * cos(2.4 * i)
          - 0.14 + (1 + 0.6 * t) * hash(i) ^ 2 * smoothstep(-3, 3, t)
          - 0.5 * sqrt(i) * sin(2.4 * i)
        rotation: [8 * sin(t + i), 0, 8 * cos(t + 2 * i)]
        scale: 0.14
        params: {heat: 0.25 + 1.5 * hit("Arpeggio", 4, 57 + i % 14)}
    camera: {position: [0.25 * t - 1, 0.4, 6.6], target: [0, 1.2 + 0.15 * t, 0], fov: 45}
    look:
      <<: *unshaded
      far: 24
      reflections: 1
      sun: {intensity: 0}
      sky: {<<: *night, zenith: "#02041c", horizon: "#283070"}

  field:
    effect: sphere_field
    params:
      radius: 0.5
      lamps: 0.02 + 0.004 * (hits("Bells") - 24)  # more catch on each note
      color: "#405070"
      lamp_color: "'#ff7020' * (0.9 + 0.8 * bell)"
    camera:
      position: [0.2, 0.3, -stride + 64]
      target: [1.6 - 0.3 * t, 0.9, -stride + 60]
      roll: 25 - 4 * t
      aperture: 0.012
    look: {<<: *unshaded, far: 30, sky: {horizon: "#142858"}}

  # Twelve sponges close round the ember, turn on each beat, and burst apart at the drop (beat 96).
  cage:
    layers:
      - effect: hybrid
        rotation: [20.9, 0, 0]  # a gap faces the camera
        params:
          formulas:
            - icosahedral_fold: {until: 1}
            - rotate: {angles: [0, -31.72, 0], until: 1}
            - offset:
                by: [0, 0, "-1.1 - 0.02 * min(t, 8) - 0.35 * smoothstep(96, 97, beat)"]
                until: 1
            - rotate: {angles: [0, 15 * snap, 0], until: 1}
            - scale: {factor: 2.5, center: [0, 0, 0], until: 1}
            - menger_fold
            - scale: {factor: 3}
          iterations: 3
          shape: box
          palette: steel
      - {<<: *ember, scale: 0.2}
    camera:
      position: [0.4 * sin(t / 2), 0.2, "4.6 - 0.17 * min(t, 8)"]
      target: [0, 0, 0]
      roll: 5 * t
      fov: 55
    look:
      far: 9
      sun: {direction: [0.7, 0.7, 0.1], color: "#90c0ff", intensity: 1.6}
      ambient: {intensity: 0.1}
      sky:
        <<: *night
        horizon: "'#0c3450' if beat < 96 else '#701428'"
      lights: [{position: [0, 0, 0], color: fire, intensity: 2 + kick}]
    post:
      - light_shafts: {from_sun: false, threshold: 1, strength: 0.9, radius: 0.4}
      - bloom

  fold:
    layers:
      - effect: kaleidoscope
        params:
          angles:  # a new shape on every other kick
            ease: out_quart
            loop: true
            keys:
              - {at: 0, value: [0, 0, 0]}
              - {at: 2 beats, value: [-10, 0, 12]}
              - {at: 4 beats, value: [12, -14, 0]}
              - {at: 6 beats, value: [25, 0, -10]}
              - {at: 8 beats, value: [0, 22, 20]}
              - {at: 10 beats, value: [0, 0, 0]}
          sway: 0
          color: "#302838"
          tip_color: "#b0b0c0"
          core_color: "'#ff7020' * (0.4 + 0.5 * kick)"
      - {<<: *ember, scale: 0.1}
    camera: {position: [0.8 * cos(t / 2), 0.4, 1.75], target: [0, 0, 0], fov: 60, roll: 8 * t}
    look:
      sun: {direction: [-0.8, 0.55, 0.35], color: "#b0d0ff", intensity: 2}
      ambient: {color: "#6088e0", ground: "#901020", intensity: 0.25}
      sky: {zenith: "#180410", horizon: "#801830", ground: "#180410"}

  well:
    layers:
      - effect: hybrid
        params:
          formulas:
            - twist: {rate: 25, until: 1}
            - polar_fold: {count: 6, until: 1}
            - offset: {by: [-1.7, 0, 0], until: 1}
            - tile: {spacing: [0, 2, 0], until: 1}
            - menger_fold
            - scale: {factor: 3}
          iterations: 4
          shape: box
          palette: steel
      - <<: *ember
        position: &climber [0.3 * sin(t), 0.4 * stride + 1.7, 0.3 * cos(t)]
        scale: 0.1
    camera: {position: [0.25, 0.4 * stride, 0.2], target: [0, 0.4 * stride + 1, -0.05], fov: 85}
    look:
      far: 9
      sun: {intensity: 0}
      ambient: {color: "#2070c0", ground: "#2070c0", intensity: 0.03}
      sky: {zenith: "#105878", horizon: "#02101c", ground: black, halo: 0}
      lights: [{position: *climber, color: fire, intensity: 0.9 + 0.3 * kick}]

  # Sixteen flattened Sierpinski petals, which open a little on each kick.
  lotus:
    layers:
      - effect: hybrid
        position: [0, 0, 0]
        params:
          formulas:
            - polar_fold: {count: 8, until: 1}
            - rotate: {angles: [0, 0, "-remap(snap, 128, 136, 60, 30)"], until: 1}
            - mirror: {axes: [false, true, false], until: 1}
            - rotate: {angles: [0, 0, -16], until: 1}
            - offset: {by: [-1.1, 0, 0], until: 1}
            - stretch: {factors: [1, 5, 2.6], until: 1}
            - octahedral_fold
            - scale: {factor: 2, center: [1, 0, 0]}
          iterations: 3
          shape: octahedron
          size: 1
        material: {color: "#e0a0c0"}
      - *sea
      - {<<: *ember, position: &heart [0, "1.1 + 0.05 * min(t, 9)", 0], scale: 0.14}
    camera:
      target: [0, 0.75, 0]
      orbit: {speed: -12, radius: 3.4, elevation: "5 + 5 * min(t, 9)"}
      fov: 50
    look:
      <<: *unshaded
      far: 20
      reflections: 1
      sun: {intensity: 0}
      ambient: {color: "#6070ff", ground: "#302060", intensity: 0.35}
      sky: {<<: *night, zenith: "#080428", horizon: "#403088"}
      lights: [{position: *heart, color: '#ffb060', intensity: 1.2}]

  vaults:
    layers:
      - effect: hybrid
        params: {formulas: [pseudo_kleinian], iterations: 6, palette: bone, trap_iterations: 2}
      - {<<: *ember, position: &wisp [0.92, 0.6, 1.6 - 0.3 * t], scale: 0.03}
    camera:
      position: [0.92, 0.4, 2.6 - 0.3 * t]
      target: [1.3, 0.7, 1.2 - 0.3 * t]
      fov: 75
      roll: -10
    look:
      sun: {intensity: 0}
      ambient: {color: "#40c0a0", ground: black, intensity: 0.08}
      sky: {zenith: "#70d0b0", horizon: "#186058", ground: "#021014", halo: 0}
      fog: {density: 0.12}
      lights: [{position: *wisp, color: "#ffb070", intensity: 0.7}]

  glass:
    layers:
      - {effect: showcase/crystal.glsl, position: [0, 1.6, 0], rotation: [0, 8 * t, 0]}
      - *sea
      - {<<: *ember, position: [0, 1.6, 0], scale: 0.14, params: {heat: 0.5 + 2 * bell}}
    camera: {position: [1, 1.2, 6.2 - 1.5 * progress], target: [-0.8, 1.25, 0], fov: 42}
    look:
      <<: *unshaded
      far: 14
      reflections: 1
      sun: {intensity: 0}
      sky: {zenith: "#020c30", horizon: "#90c8f0", ground: "#103868", halo: 0, stars: 0.5}

  # The Mandelbulb, whole, in a spot's beam.
  seed:
    layers:
      - effect: mandelbulb_zoom
        params:
          dive: 4
          depth: 0
          color: "#083058"
          tip_color: "#b0a090"
          core_light: 3 + 12 * kick + 10 * progress ^ 3  # a heartbeat
    camera:
      position: [0.9 - 0.9 * progress, -0.6 + 0.6 * progress ^ 2, 1.5 - 0.6 * progress ^ 2]
      target: [0, -0.25, 0]
      fov: 50
    look:
      <<: *unshaded
      far: 3.6
      sun: {intensity: 0}
      ambient: {intensity: 0.3}
      sky: *night
      fog: {density: 0.08, scatter: 1}
      lights:
        - position: [-0.7, 1.6, 0.3]
          target: [0, -0.25, 0]
          angle: 14
          color: "#90d0ff"
          intensity: 30
          shadows: false

  # Each act takes another dive, in other colours.
  dive:
    effect: mandelbulb_zoom
    params:
      dive: pick(act, 4, 1, 3, 0)
      depth: depth
      color: pick(act, '#083058', '#301078', '#003840', '#501030')
      tip_color: pick(act, '#6880a0', '#9848a8', '#609890', '#ffb050')
      core_color: pick(act, '#ff8830', '#20a0ff', '#ffa020', '#8040ff')
      core_light: pick(act, 3, 2.2, 3.5, 3.5)
    camera: {fov: 62}
    look:
      exposure: 1 + 0.6 * crash
      sun: {intensity: 3}
      ambient: {intensity: 0.25}
      shadows: {strength: 0}
      occlusion: {strength: 1.5}
      sky:
        zenith: pick(act, '#70b0d0', '#c080e0', '#a0e0d0', '#ffa060')
        horizon: pick(act, '#4080a8', '#7848b0', '#50a8a0', '#d05050')
        ground: pick(act, '#081838', '#180840', '#043038', '#400820')
      fog: {density: 0.15}
    post:
      - showcase/rush.glsl:
          streak: 0.06 + 0.8 * glare
          ceiling: pick(act, 0.35, 0.19, 0.45, 0.35)
          glare: glare

  # Each note of the arpeggio throws a spark, and feedback draws the sparks out into a sun's corona.
  corona:
    layers:
      - {<<: *ember, scale: 0.1 + 0.04 * kick + 0.35 * progress ^ 3}
      - <<: *ember
        copies: 28
        position: [(0.3 + 0.03 * i) * cos(2.4 * i), (0.3 + 0.03 * i) * sin(2.4 * i), 0]
        scale: 0.012 + 0.04 * hit("Arpeggio", 5, 69 + i % 14)
        params: {heat: 0.4}
    camera: {position: [0, 0, 5], target: [0, 0, 0]}
    look:
      <<: *unshaded
      far: 12
      exposure: 1 + 1.5 * crash + 2 * progress ^ 4
      sun: {intensity: 0}
      sky: {zenith: "#100828", horizon: "#100828", ground: "#100828", halo: 0}
    post:
      - feedback: {duration: 2, zoom: 5, spin: 90 * cos(pi * progress), hue: -80 + 55 * progress}
      - bloom
      - grade: {lift: "'#ffd0b0' * progress ^ 80"}

  # The ember is the sun.
  dawn:
    layers:
      - showcase/clouds.glsl
      - <<: *ember
        position: [0, 3.4 * progress ^ 0.7, -18 - 0.4 * t]
        scale: 1.1
        params: {heat: 2}
    camera: {position: [0, 1.2, -0.4 * t], target: [0, 1.6 + 0.8 * progress, -9 - 0.4 * t], fov: 48}
    look:
      far: 36
      shadows: {reach: 3}
      occlusion: {strength: 0}
      sun: {direction: [0, 0.1 + 0.1 * progress, -1], color: "#ff9850", intensity: 2.5}
      ambient: {color: "#6070d0", intensity: 0.25}
      sky:
        zenith: "#001040"
        horizon: blend('#303068', '#c07870', progress ^ 0.6)
        halo: 0.5

shots:
  - scene: crypt
    duration: until title
    overlays:
      - <<: *credit
        text: M A R C H L I N E     P R E S E N T S
        from: 2 bars
        to: 3.75 bars
        position: [0.5, 0.9]
  - {scene: title, duration: until build}

  # The build: the fire spreads, until it is shut in.
  - {scene: nave, duration: 4 bars}
  - {scene: crowd, duration: 4 bars}
  - {scene: field, duration: 4 bars}
  - {scene: cage, duration: until drop}

  # The drop: it breaks out. The cuts follow the tune, and then the kick.
  - {scene: cage, name: burst}
  - {scene: well}
  - {scene: fold}
  - {cuts: [cage, well, fold], on: Lead}
  - {scene: lotus, duration: 3 bars}
  - {scene: vaults}
  - {scene: nave, duration: 1 bar}
  - {cuts: [fold, lotus, well, nave], on: kick, duration: until breakdown}

  # The breakdown: it freezes, and shrinks to a seed.
  - {scene: glass}
  - scene: glass
    camera: {position: [-0.9, 0.9, 1.7], target: [0.7, 1.75, 0.2], fov: 72, roll: 10}
  - {scene: seed, duration: until climax}

  # The climax: down into the seed, where the ember waits.
  - scene: dive
    duration: until summit
    overlays:
      - text: × 1 000 000 000 000 000 000 000 000 000 000
        position: [0.995, 0.93]
        anchor: [(depth + 1.8) / 31.8, 0.5]  # a nought slides in for each power of ten
        size: 0.06
        fit: false
      - {<<: *caption, from: 2.25 bars, to: 3.75 bars, text: The seed is now the size of a cathedral}
      - {<<: *caption, from: 4.25 bars, to: 6 bars, text: of the Sun}
      - {<<: *caption, from: 10.25 bars, to: 11.75 bars, text: of the Milky Way}
      - {<<: *caption, from: 12.5 bars, to: 14.5 bars, text: of the known universe}
  - {scene: corona, duration: until credits}

  # The ending.
  - scene: dawn
    duration: 8 bars
    overlays:
      - {logo: showcase/title.svg, from: 5 bars, fade: 2 beats, position: [0.5, 0.17], size: 0.13}
      - <<: *credit
        text: ["Pictures: distance functions", "Music: synthesised in Python"]
        from: 1 bar
        to: 2.75 bars
      - <<: *credit
        text:
          - Thanks to John Hart for sphere tracing,
          - and to Daniel White and Paul Nylander for the Mandelbulb
        from: 2.75 bars
        to: 5 bars
      - <<: *credit
        from: 5.5 bars
        text: "Your turn: marchline new demo"
        position: [0.5, 0.9]
        shadow: 1
