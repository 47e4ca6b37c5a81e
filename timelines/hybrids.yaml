# Twelve hybrid fractals. Each shot stands alone, so copy one and change it, or try
#   marchline explore timelines/hybrids.yaml --at lantern
title: Hybrids
defaults: {duration: 8}
shots:
  - name: lantern
    effect: hybrid
    params:
      formulas: [icosahedral_fold, {scale: {factor: 2.62, center: [0, 0.36, 0.93]}}]
      iterations: 4
      size: 1.15
      palette: steel
      trap_iterations: 3
      light: 16
      light_size: 1.02
      light_color: [1, 0.22, 0.02]
    camera: {position: [0.8, 0.5, 1.5], target: [-0.3, 0.15, 0], fov: 50, orbit: {speed: 2}}
    look: {sun: {direction: [-0.9, 0.4, -0.1], color: [0.5, 0.75, 1]}, ambient: {intensity: 0.2}}
    post: [bloom]

  - name: vaults
    effect: hybrid
    params: {formulas: [pseudo_kleinian], iterations: 6, palette: bone, trap_iterations: 2}
    camera: {position: [0.92, 0.35, 2.6 - 0.05 * t], target: [1.4, 0.75, 1.2], fov: 75, roll: -6}
    look:
      sun: {intensity: 0.5}
      ambient: {intensity: 0.1}
      sky: {horizon: [0.005, 0.05, 0.1]}
      lights: [{position: [1.8, 0.5, 1.7], color: [1, 0.45, 0.12], intensity: 2.5}]

  - name: grotto
    effect: hybrid
    params:
      formulas: [tile, mirror, {inversion: {radius: 1.12}}, {rotate: {angles: [0, 16 + t, 0]}}]
      iterations: 6
      palette: ice
      trap: line
      light: 14
      light_size: 0.27
      light_color: [1, 0.25, 0.03]
    look: {sun: {color: [0.6, 0.8, 1], intensity: 1}, sky: {horizon: [0.003, 0.02, 0.07]}}
    post: [bloom]

  - name: citadel
    effect: hybrid
    params:
      formulas: [box_fold, sphere_fold, {rotate: {angles: [0, 3, 0], from: 1}}, {scale_add: {factor: 2.7}}]
      iterations: 7
      palette: steel
      trap_iterations: 6
      light: 7
      light_size: 1.35
    camera: {position: [4.5, 4.7, 4.9], target: [2, 3.3, 2], fov: 52, orbit: {speed: -1}}
    look:
      sun: {direction: [-0.7, 0.35, 0.5], color: [1, 0.7, 0.45], intensity: 4}
      sky: {horizon: [0.35, 0.12, 0.05], zenith: [0, 0.01, 0.05]}
    post: [bloom]

  - name: well
    effect: hybrid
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
    camera: {position: [0.25, 0.2 * t, 0.2], target: [0, 0.2 * t + 1, -0.05], fov: 85}
    look: {lights: [{position: [0, 0.2 * t + 3, 0], color: [1, 0.55, 0.25], intensity: 4}]}

  - name: cage
    effect: hybrid
    params:
      formulas:
        - menger_fold: {height: 0.2}
        - rotate: {angles: [5 + t, -10.4, -11.9]}
        - scale: {factor: 2.9}
      iterations: 4
      size: 1.5
      palette: steel
    camera: {position: [0.3, 0.45, 2.3], fov: 72, roll: 14, orbit: {speed: 3}}
    look:
      sun: {direction: [-0.8, 0.6, 0.1], color: [1, 0.5, 0.2], intensity: 4}
      lights: [{position: [0, 0, 0], color: [0.03, 0.45, 1], intensity: 12}]

  - name: urchin
    effect: hybrid
    params:
      formulas:
        - icosahedral_fold: {until: 1}
        - rotate: {angles: [0, 0, 2 * t - 8], until: 1}
        - bulb
      iterations: 5
      palette: coral
      stripes: 1.6
      shift: -0.15
    camera: {position: [0.8, 0.8, 1.8], target: [0.15, 0.25, 0], fov: 50, orbit: {speed: 3}}
    look: {sky: {horizon: [0, 0.12, 0.15], zenith: [0.05, 0.4, 0.4]}, ambient: {intensity: 0.7}}

  - name: orchid
    effect: hybrid
    params:
      formulas:
        - julia: {seed: [0.5, -0.6, 0.26 + 0.01 * t]}
        - polar_fold: {count: 5, until: 1}
        - bulb: {power: 5}
      iterations: 5
      palette: orchid
    camera: {position: [0.2, 2.1, 0.7], target: [0, 0.1, 0], fov: 55, orbit: {speed: 4}}
    look: {sky: {ground: [0, 0.012, 0.008], horizon: [0.01, 0.06, 0.03]}}

  - name: virus
    effect: hybrid
    params:
      formulas:
        - julia: {seed: [-0.8, 0.16 + 0.01 * t, 0.1]}
        - icosahedral_fold: {until: 1}
        - rotate: {angles: [0, 58, 0], until: 1}
        - quaternion
      palette: gold
      shift: 0.45
    material: {roughness: 0.25}
    camera: {position: [1.2, 1.2, 2.5], fov: 48, orbit: {speed: 5}}
    look: {exposure: 2, sky: {horizon: [0.04, 0.001, 0.004], ground: [0.004, 0, 0.001]}}

  - name: dome
    effect: hybrid
    params:
      formulas:
        - inversion: {radius: 1.1, center: [0, 1.2, 0], until: 1}
        - menger_fold
        - scale: {factor: 3}
      iterations: 5
      palette: bone
      crop: 5
    camera: {position: [1.2, 0.6, 3.1], target: [0, -0.1, 0], fov: 60, orbit: {speed: 3}}
    look:
      sky: {zenith: [0.02, 0.12, 0.4], horizon: [0.25, 0.4, 0.55], ground: [0.03, 0.08, 0.2]}
      lights: [{position: [0.3, -0.5, 1.4], color: [1, 0.4, 0.1], intensity: 3}]

  - name: snowflake
    effect: hybrid
    params:
      formulas:
        - hexagonal_fold
        - plane_fold: {normal: [1, 0, 0], offset: 0.3 + 0.01 * t}
        - scale: {factor: 2.85, center: [1, 0, 0]}
      iterations: 4
      shape: octahedron
      size: 1.25
      palette: ice
    camera: {position: [0.25, 1.4, 0.85], target: [0, 0, 0.2], fov: 60, orbit: {speed: 6}}
    look: {sun: {direction: [-0.7, 0.6, -0.3], intensity: 3.5}, sky: {stars: 1}}
    post: [bloom]

  - name: geode
    effect: hybrid
    params:
      formulas:
        - mirror: {axes: [true, false, true]}
        - offset: {by: [0, -0.5, 0]}
        - rotate: {angles: [0, 30, 42 + t]}
        - scale: {factor: 1.5, center: [0, 0, 0]}
      iterations: 11
      size: 0.8
      tip_color: [0.2, 0.17, 0.15]
    camera: {position: [0.25, 0.6, 1.45], target: [0, 0.8, 0], fov: 52}
    look: {lights: [{position: [0, 0.7, 0.35], color: [0.15, 0.12, 1], intensity: 3}]}
    post: [bloom]
