# Ember: one spark on a dark sea, and all that is inside it.
title: Ember
music: soundtrack.ogg
bpm: 120
fade: {in: 1 bar, out: 2 bars}

variables:
  fire: "#ff7020"
  bar: beat / 4
  kick: pulse(1, 4)
  hit: exp(-2 * t)
  surge: 2 * t + 0.7 * fract(beat) * (1 - fract(beat))
  gap: smoothstep(3.7, 3.78, bar % 4)

anchors:
  night: &night
    sun: {direction: [-0.5, 0.25, -1], color: "#70a0ff", intensity: 0.03}
    ambient: {color: "#3060c0", ground: "#100c18", intensity: 0.12}
    sky: {zenith: "#000104", horizon: "#142c4c", ground: "#010206", halo: 0.03, stars: 0.3}
  tide: &tide
    far: 30
    sun: {direction: [-0.8, 0.5, -0.3], color: "#a0f0ff", intensity: 1}
    ambient: {color: "#40b0c0", ground: "#ff6020", intensity: 0.4}
    sky: {zenith: "#00060a", horizon: "#1c6c74", ground: "#00060a", halo: 0.05, stars: 0}
    shadows: {strength: 0}
    occlusion: {strength: 0}
  furnace: &furnace
    sun: {direction: [0.1, 0.25, -1], color: "#ffb070", intensity: 3}
    ambient: {color: "#6080d0", ground: "#901020", intensity: 0.14}
    sky: {zenith: "#08010a", horizon: "#901418", ground: "#08010a", halo: 1.2, stars: 0}
    exposure: 1 + 0.3 * kick
  frost: &frost
    sun: {direction: [-0.6, 0.6, 0.3], color: "#e8f4ff", intensity: 1.2}
    ambient: {color: "#a0c8ff", ground: "#203858", intensity: 0.4}
    sky: {zenith: "#5080b0", horizon: "#e8f4ff", ground: "#305078", halo: 0}

defaults:
  duration: 4 bars
  post: [bloom, vignette]

shots:
  - name: spark
    layers:
      - showcase/sea.glsl
      - effect: showcase/ember.glsl
        position: [0, 0.1 + 0.6 * progress, 0]
        scale: 0.25
        params: {heat: 0.1 + 0.5 * progress + 0.4 * mid, grain: 2}
    camera: {position: [1, 0.4, 6 - 2.5 * progress], target: [-0.7, 0.55, 0], fov: 30}
    look:
      <<: *night
      far: 40
      shadows: {strength: 0}
      occlusion: {strength: 0}
      reflections: 1
    overlays:
      - {text: M A R C H L I N E     P R E S E N T S, from: 1.5 bars, to: 3.5 bars, fade: 1, size: 0.03, position: [0.32, 0.42], color: "#c0d4f0", shadow: 0}

  - name: title
    effect: showcase/ember.glsl
    rotation: [2 * t, 0, 0]
    params: {heat: 0.03 + 0.12 * progress + 0.1 * hit, grain: 9}
    camera: {position: [0, 1.05, 1.1 - 0.2 * progress], target: [0, 1.1, 0], fov: 40, roll: 10 - 10 * progress}
    look:
      <<: *night
      sun: {direction: [0, -0.3 + 0.12 * progress, -1], color: fire, intensity: 1}
      sky: {zenith: "#000104", horizon: "#081428", ground: "#010206", halo: 0.2, stars: 0.3}
      glow: {intensity: 2, color: fire, radius: 0.008}
    overlays:
      - {logo: showcase/title.svg, size: 0.12 + 0.015 * progress, position: [0.5, 0.33], to: 3.75 bars, fade: {in: 1 beat, out: 2 beats}}

  - name: lanterns
    effect: sphere_field
    params: {lamps: 0.03 + 0.03 * floor(t / 2), radius: 0.5, color: "#506078", lamp_color: fire * (0.4 + 1.2 * pulse(2, 2))}
    camera: {position: [0.2, 0.3, -1.6 * t], target: [1.6 - 0.2 * t, 0.9, -1.6 * t - 4], roll: 25 - 4 * t, aperture: 0.025}
    look:
      <<: *night
      far: 26
      sun: {direction: [0.5, 0.6, -0.6], color: "#70a0ff", intensity: 1.2}
      shadows: {strength: 0}
      occlusion: {strength: 0}
    transition: {type: dissolve, duration: 2 beats, color: fire}

  - name: melt
    layers:
      - showcase/sea.glsl
      - {effect: showcase/ember.glsl, position: [0, -0.7 + 0.3 * t, 0], scale: 0.75, blend: 1.3, params: {heat: 0.25 + 0.3 * kick}}
      - {effect: showcase/ember.glsl, position: [0.3 * sin(t), -0.4 + 0.5 * t, 0.2], scale: 0.35, blend: 0.8, params: {heat: 0.8 + kick, grain: 1.5}}
      - {effect: showcase/ember.glsl, position: [-0.2 * sin(t), -1.6 + 0.25 * t, 0], scale: 0.3, blend: 0.9, params: {heat: 0.8 + kick, grain: 1.5}}
    camera: {position: [-2 + 2 * progress, 1.6 - 1.2 * progress, 3.5 + progress], target: [0.9, 0.2 + 1.4 * progress, 0], fov: 45}
    look: {<<: *tide, lights: {position: [0, 1, 0], color: fire, intensity: 2 + 2 * kick}}

  - name: carve
    layers:
      - effect: menger
        params: {endless: false, iterations: 2}
        position: [0, 1.9, 0]
        rotation: [45, 0, 35 + 6 * t]
        material: {color: "#384450", roughness: 0.35, emission: black}
      - effect: showcase/ember.glsl
        params: {heat: 0.3 + 0.4 * kick}
        position: [0, 1.9, 0]
        scale: 0.95 + 0.028 * surge
        combine: subtract
      - {effect: showcase/ember.glsl, position: [0, 1.9, 0], scale: 0.3, params: {heat: 1 + kick}}
      - showcase/sea.glsl
    camera: {position: [2.5 * progress, 0.4, 4.5 - 1.2 * progress], target: [0.9 - 1.7 * progress, 1.6, 0], fov: 45, roll: 0}
    look: {<<: *tide, fog: {density: 0}, lights: {position: [0, 1.9, 0], color: fire, intensity: 2 + 2 * kick}}
    transition: {type: morph, duration: 3 beats, ease: smooth}

  - name: pyramid
    layers:
      - effect: sierpinski
        params: {iterations: 1 + min(floor(t), 5), color: "#182028", core_color: "#101418"}
        position: [0, 1, 0]
        scale: 3
      - showcase/sea.glsl
      - {effect: showcase/ember.glsl, position: [0, 1, 0], scale: 0.25 + 0.2 * progress, params: {heat: 1 + 3 * progress + kick}}
    camera: {target: [0, 1.3 - 0.3 * progress, 0], orbit: {angle: 130 + 50 * progress, elevation: -7, radius: 7}, dolly: 0.5 * progress ^ 2, fov: 50, shake: {amount: 0.6 * progress ^ 3, speed: 12}}
    look: {<<: *tide, exposure: 1 - 0.9 * gap, lights: {position: [0, 1, 0], color: fire, intensity: 10 + 20 * progress}}
    post: [{light_shafts: {from_sun: false, center: [0.5, 0.53], strength: 1.5, tint: white}}, bloom]

  - name: canyon
    effect: mandelbox
    params: {scale: 3, iterations: 6, core_color: fire * (0.5 + 2 * kick)}
    camera: {position: [1.05, 2.48, 4.6 - 0.42 * surge], target: [1.05 - 0.4 * sin(t / 2), 2.35, 3.6 - 0.42 * surge], fov: 75 + 20 * hit, roll: 25 * cos(t / 2.5)}
    look: {<<: *furnace, far: 6, fog: {density: 0.06}, occlusion: {radius: 0.1}, shadows: {reach: 0.5}}
    post: [bloom]
    transition: {type: flash, duration: 1 beat, peak: 0.01}

  - name: shaft
    effect: menger
    duration: 2 bars
    params: {color: "#605860", hole_color: fire * (0.15 + kick)}
    camera: {position: [0.1, -0.1, -0.9 * surge], target: [0.35, 0.1, -0.9 * surge - 1], roll: 30 * t}
    look: *furnace

  - name: city
    effect: mandelbox
    duration: 2 bars
    params: {scale: 3 - 0.3 * progress, iterations: 6, core_color: fire * (0.5 + 2 * kick)}
    camera: {position: [2.5 - 3 * progress, 4.5 + 1.2 * progress, 4.2], target: [0, 3.6, 0], fov: 60, roll: 15 - 20 * progress}
    look: {<<: *furnace, far: 14, fog: {density: 0.02}, occlusion: {radius: 0.2}, shadows: {reach: 0.8}}
    post: [bloom]

  - name: fold
    effect: kaleidoscope
    params: {sway: 0, angles: [-20 + 2.5 * surge, 12 * sin(surge / 3), 9], color: "#403848", tip_color: "#c0b0b0", core_color: fire * (0.3 + kick)}
    camera: {position: [0.9 - 0.9 * progress, 0.3, 2.3 - 0.6 * progress], target: [0, 0, 0], roll: 8 * t}
    look: *furnace
    transition: {type: flash, duration: 1 beat, peak: 0.01, color: fire}

  - name: hall
    effect: twist
    duration: 2 bars
    params: {twist: 0.9 + 0.1 * sin(pi * beat), wring: 0, color: "#201820", floor_color: "#301418"}
    camera: {position: [0, 0.6, -2.2 * surge], target: [-0.8, 2, -2.2 * surge - 4], roll: -12 + 5 * t, fov: 75}
    look: *furnace

  - name: core
    effect: kaleidoscope
    duration: 2 bars
    params: {sway: 0, angles: [2 * surge, 0, 14 - 3 * surge], color: "#403848", tip_color: "#c0b0b0", core_color: fire * (0.3 + kick)}
    camera: {position: [0, 0, 1.5 - 1.1 * progress], target: [0, 0, -1], roll: -25 * t, fov: 85}
    look: *furnace

  - name: vaults
    layers:
      - {effect: apollonian, params: {iterations: 5, color: "#304868", trim_color: "#90b0d0", core_color: white}}
      - {effect: showcase/ember.glsl, position: [1, 0.47 + 0.02 * sin(t), -0.14 * t - 0.5], scale: 0.025, params: {heat: 0.6 + mid, grain: 1.5}}
    camera: {position: [1.03, 0.42, -0.15 * t], target: [0.88 + 0.2 * progress, 0.5, -0.14 * t - 0.5], fov: 55, aperture: 0.012}
    look: {<<: *frost, far: 4.5, shadows: {strength: 0}}
    post: [vignette]
    transition: {type: flash, duration: 3 beats, peak: 0.01}

  - name: heart
    effect: julia
    duration: 2 bars
    scale: 1 + 0.06 * pulse(4, 3)
    params: {color: "#406088", tip_color: white, core_color: fire}
    camera: {position: [1 - 0.6 * progress, 0.6, 1.7], target: [-0.3, 0.1, 0], aperture: 0.02}
    look: {<<: *frost, lights: {position: [0, 0, 0], color: fire, intensity: 0.3 + 2 * pulse(4, 2)}}
    post: [vignette]

  - name: seed
    effect: mandelbulb_zoom
    duration: 2 bars
    params: {dive: 1, depth: 0.1 * progress, color: "#406088", tip_color: white, core_light: 6 * progress ^ 2}
    look: {<<: *frost, exposure: 1 - 0.9 * smoothstep(47.7, 47.78, bar)}
    post: [vignette]
    transition: {type: morph, duration: 3 beats, ease: smooth}

  - name: dive
    effect: mandelbulb_zoom
    duration: 20 bars
    params:
      dive: 1
      depth: 0.1 + 0.26 * surge
      core_light: 2 + 5 * kick
      color: {keys: [{at: 8 bars, value: "#201828"}, {at: 8 bars, value: "#281860"}, {at: 16 bars, value: "#281860"}, {at: 16 bars, value: "#601808"}]}
      tip_color: {keys: [{at: 8 bars, value: "#807880"}, {at: 8 bars, value: "#c070c0"}, {at: 16 bars, value: "#c070c0"}, {at: 16 bars, value: "#ffc060"}]}
      core_color: {keys: [{at: 8 bars, value: fire}, {at: 8 bars, value: "#30d0ff"}, {at: 16 bars, value: "#30d0ff"}, {at: 16 bars, value: "#ffb040"}]}
    camera: {roll: 3 * t}
    look:
      sky: {zenith: "#301848", horizon: "#180c30", ground: "#020108"}
    post: [bloom]
    transition: {type: flash, duration: 1 beat, peak: 0.01}

  - name: dawn
    duration: 8 bars
    layers:
      - showcase/sea.glsl
      - {effect: showcase/ember.glsl, position: [0, 0.2 + 1.6 * progress, -14], scale: 1.3, params: {heat: 2.5, color: "#ffa040"}}
    camera: {position: [1, 0.5, 5 + 2 * progress], target: [-0.1, 0.9, 0], fov: 30}
    look:
      far: 50
      sun: {direction: [-0.05, 0.06, -1], color: "#ff8030", intensity: 0.2}
      sky: {zenith: "#081838", horizon: "#a05060", halo: 0.5}
      shadows: {strength: 0}
      occlusion: {strength: 0}
      reflections: 1
    transition: {type: flash, duration: 1 bar, peak: 0.01}
    overlays:
      - {credits: [Ember, "", Made with Marchline], from: 1 bar}
