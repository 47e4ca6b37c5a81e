# Ember: one spark on a dark sea, and all that is inside it.
title: Ember
music: soundtrack.ogg
bpm: 120
fade: {in: 1 bar, out: 2 bars}

variables:
  fire: "#ff7020"
  kick: pulse(1, 4)

anchors:
  night: &night
    sun: {direction: [-0.3, 0.12, -1], color: "#80b0ff", intensity: 0.05}
    ambient: {color: "#4070c0", ground: "#201018", intensity: 0.15}
    sky: {zenith: "#010208", horizon: "#1c3858", ground: "#02040a", halo: 0.2, stars: 1}
    fog: {density: 0}
  dusk: &dusk
    sun: {direction: [-0.7, 0.3, -0.6], color: "#b0f0ff", intensity: 1.5}
    ambient: {color: "#40a0b0", ground: "#ff6020", intensity: 0.3}
    sky: {zenith: "#021018", horizon: "#3c8890", ground: "#021018", halo: 0.3, stars: 0}
  furnace: &furnace
    sun: {direction: [0.3, 0.4, -0.8], color: "#ffc090", intensity: 2.5}
    ambient: {color: "#6060c0", ground: "#c02030", intensity: 0.3}
    sky: {zenith: "#10020c", horizon: "#c02818", ground: "#10020c", halo: 0.6, stars: 0}
  frost: &frost
    sun: {direction: [0.6, 0.35, -0.6], color: "#fff4e8", intensity: 2}
    ambient: {color: "#b0d0ff", ground: "#6080a8", intensity: 0.7}
    sky: {zenith: "#7098c0", horizon: "#e0ecf4", ground: "#587898", halo: 0.5}

defaults:
  duration: 4 bars
  post: [bloom]

shots:
  - name: spark
    layers:
      - showcase/sea.glsl
      - effect: showcase/ember.glsl
        position: [0, 0.3 + 0.4 * progress, 0]
        scale: 0.22
        params: {heat: 0.3 + progress + mid}
    camera: {position: [1, 0.45, 6 - 2 * progress], target: [-0.9, 0.7, 0], fov: 32}
    look:
      <<: *night
      far: 40
      shadows: {strength: 0}
      occlusion: {strength: 0}
      reflections: 1
    overlays:
      - {text: M A R C H L I N E   P R E S E N T S, from: 1.5 bars, to: 3.5 bars, fade: 1, size: 0.03, position: [0.3, 0.4]}

  - name: title
    effect: showcase/ember.glsl
    params: {heat: 0.05 + 0.2 * progress}
    camera: {position: [0, 1.1, 1.6 - 0.2 * progress], target: [0, 1.12, 0], fov: 40}
    look:
      <<: *night
      sun: {direction: [0, -0.03 + 0.08 * progress, -1], color: fire, intensity: 3}
      sky: {zenith: "#010208", horizon: "#0c1830", ground: "#02040a", halo: 1, stars: 1}
      glow: {intensity: 2, color: fire, radius: 0.02}
    transition: {type: crossfade, duration: 2 beats}
    overlays:
      - {logo: showcase/title.svg, size: 0.11 + 0.015 * progress, position: [0.5, 0.3], from: 1 beat, to: 3.5 bars, fade: 1}

  - name: lanterns
    effect: sphere_field
    params: {lamps: 0.02 + 0.15 * progress, radius: 0.5 + 0.08 * bass, lamp_color: fire * (1 + 2 * bass)}
    camera: {position: [0.2, 0.3, -2 * t], target: [2, 1.4, -2 * t - 4], roll: 20 - 3 * t, aperture: 0.02}
    transition: {type: dissolve, duration: 2 beats}

  - name: melt
    layers:
      - showcase/sea.glsl
      - effect: blobs
        params: {count: 5, spread: 0.8}
        rotation: [0, 0, 80]
        position: [0, 0.2 + 0.8 * progress, 0]
        blend: 0.6
        material: {color: "#ffa060", metallic: 1, roughness: 0.25, emission: fire * 0.3 * kick}
    camera: {target: [0, 1.1, 0], orbit: {angle: 150, speed: 5, elevation: -4, radius: 5.5}, fov: 40}
    look: {<<: *dusk, far: 30, shadows: {strength: 0}}

  - name: carve
    layers:
      - effect: menger
        params: {endless: false, iterations: 0}
        position: [0, 1.5, 0]
        rotation: [35, 10 * t, 45]
        scale: 0.9
        material: {color: "#202830", roughness: 0.3}
      - effect: blobs
        params: {count: 5, spread: 0.7, radius: 0.6 + 0.1 * kick}
        position: [0, 1.5, 0]
        combine: subtract
        material: {color: fire, emission: fire * (0.5 + kick)}
      - showcase/sea.glsl
    camera: {target: [0, 1.3, 0], orbit: {angle: 190, speed: 5, elevation: -6, radius: 5.5}, fov: 40, roll: 0}
    look: {<<: *dusk, far: 30, shadows: {strength: 0}}
    transition: {type: morph, duration: 3 beats}

  - name: pyramid
    layers:
      - effect: sierpinski
        params: {iterations: 1 + min(floor(t), 5), color: "#404850", core_color: fire * (1 + kick)}
        position: [0, 1, 0]
        scale: 3
      - showcase/sea.glsl
    camera: {position: [0, 0.5, 7 - 5 * progress], target: [0, 1.5, 0], fov: 50}
    look: {<<: *dusk, far: 30, shadows: {strength: 0}, sun: {direction: [0, 0.2, -1], color: fire}}
    post: [light_shafts]

  - name: city
    effect: mandelbox
    params: {core_color: fire * (1 + 2 * kick)}
    look: *furnace
    transition: {type: flash, duration: 1 beat}

  - name: shaft
    effect: menger
    params: {color: "#504048", hole_color: fire * (0.5 + 2 * kick)}
    camera: {position: [0, 0, -2 * t], target: [0.2, 0.1, -2 * t - 1], roll: 20 * t}
    look: *furnace

  - name: fold
    effect: kaleidoscope
    params: {sway: 25, core_color: fire * (0.5 + kick)}
    look: *furnace

  - name: hall
    effect: twist
    look: *furnace

  - name: vaults
    effect: apollonian
    params: {color: "#405878", trim_color: "#c0d0e0", core_color: white}
    look: *frost
    transition: {type: flash, duration: 2 beats}

  - name: heart
    effect: julia
    look: *frost
    transition: {type: dissolve, duration: 2 beats}

  - name: dive
    effect: mandelbulb_zoom
    duration: 20 bars
    params: {depth: 21 * progress, core_light: 3 + 3 * kick}
    post: []
    transition: {type: flash, duration: 1 beat}

  - name: dawn
    duration: 8 bars
    effect: showcase/sea.glsl
    camera: {position: [1, 0.6, 5], target: [-0.9, 1, 0], fov: 32}
    look:
      far: 40
      sun: {direction: [-0.1, 0.02 + 0.06 * progress, -1], color: "#ffb060", intensity: 2}
      sky: {zenith: "#204070", horizon: "#ff9860", halo: 2}
    transition: {type: flash, duration: 2 beats}
    overlays:
      - {credits: [Ember, "", Made with Marchline], from: 1 bar}
