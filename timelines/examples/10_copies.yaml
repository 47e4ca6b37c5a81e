# Crowds: i counts a layer's copies from 0, and n is their number.
title: Copies
music: ../soundtrack.ogg
midi: ../soundtrack.mid
variables:
  out: sqrt(i / n)  # from the middle of a spiral to its rim
  ripple: sin(14 * out - 2 * t + 3 * sin(t / 3) * spiral()[0])
  note: hit("Lead", 3, 60 + i)  # each copy has its own pitch
defaults:
  post: [bloom, vignette]
  look:
    sun: {direction: [-0.7, 0.55, 0.3], color: "#ffe8d0", intensity: 2.5}
    ambient: {color: "#80a0ff", intensity: 0.35}
    sky: {zenith: "#060a18", horizon: "#28304a", ground: "#28304a", halo: 0}
    fog: {density: 0.02}
shots:
  - name: ripples
    duration: until build
    effect: shaders/block.glsl
    copies: 10000
    position: spiral(6) + [0, 0.3 * ripple, 0]
    scale: 0.05
    params: {rounding: 1}
    material:
      color: blend(midnightblue, turquoise, 0.5 + 0.5 * ripple)
      emission: orange * 3 * smoothstep(0.9, 1, ripple) * (hash(i) < 0.2)
    camera: {position: [0, 3, 6.5], target: [0, -0.6, 0.6], fov: 45, orbit: {speed: 3}}

  - name: relatives
    duration: until drop
    layers:
      - effect: hybrid
        copies: 35
        position: grid(7) * 2.4 + [0, 1, 0]
        rotation: [0, 10 * t + 20 * i, 0]
        scale: 0.8
        params:
          iterations: 5
          formulas:
            - octahedral_fold
            - rotate: {angles: [4 * (i % 7 - 3), 5 * (i // 7 - 2), 8 * sin(t / 2)]}
            - scale: {factor: 2, center: [1, 0.3, 0]}
        material: {color: "hsv(0.95 + i / 150, 0.75)"}
      - {effect: shaders/floor.glsl, material: {color: "#485068"}}
    camera: {position: [4, 5.5, 9], target: [0, 0, 0], fov: 40, orbit: {speed: 3}}

  - name: organ
    duration: until breakdown
    layers:
      - copies: 32  # of a group: a hollow pipe, and the lamp that it throws
        position: ring(3)
        rotation: [0, 360 * i / n, 0]
        layers:
          - effect: shaders/block.glsl
            params: {size: [0.22, 0.5 + i / 24, 0.22], rounding: 0.05}
            material: {color: "#d8b070", metallic: 0.6, roughness: 0.3}
          - effect: shaders/block.glsl
            combine: subtract
            params: {size: [0.14, 2, 0.3]}
            position: [0, 2.2, 0]
          - effect: shaders/block.glsl
            position: [0, 0.35 + 1.8 * note, 0]
            scale: 0.12
            params: {rounding: 1}
            material: {emission: hsv(i / 12) * (0.5 + 8 * note)}
      - effect: shaders/block.glsl
        copies: 40
        position: helix(0.8, 2, 2.4) + [0, 1.1, 0] + 0.25 * sin(vec3(1, 1.3, 1.7) * t + 2 * i)
        scale: 0.17 + 0.05 * hit("kick")
        blend: 0.3  # copies melt into one another
        params: {rounding: 1}
        material: {color: "blend(crimson, gold, i / n)", roughness: 0.2}
      - {effect: shaders/floor.glsl, material: {color: "#485068"}}
    camera: {position: [2, 4, 7], target: [0, 0.6, 0], fov: 40, orbit: {speed: 6}}

  - name: cloud
    duration: 36 bars
    transition: flash
    effect: shaders/block.glsl
    copies: 2000
    position: mix(scatter(7), shell(2), smoothstep(0, 1, 4 * triangle(t / 24) - 2 * hash(i)))
    rotation: scatter(360, 1) + 40 * t
    scale: 0.06
    material: {color: "hsv(0.55 + 0.4 * i / n, 0.7)"}
    camera: {position: [0, 1, 7], target: [0, 0, 0], fov: 45, orbit: {speed: 8}}
