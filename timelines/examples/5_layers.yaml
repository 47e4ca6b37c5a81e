# Several effects in one space: each is joined to, or cut from, those before it.
title: Layers
shots:
  - duration: 10
    layers:
      - effect: menger
        params: {endless: false, iterations: 3}
      - effect: blobs
        combine: subtract
        position: [0.5, 0.6, -0.6]
        scale: 0.9
        blend: 0.05
        material: {color: orangered, roughness: 0.3}
      - effect: sierpinski
        position: [0, 1.5, 0]
        rotation: [0, 40 * t, 0]
        scale: 0.35
    camera: {position: [3, 2.4, -4.4], target: [0, 0.35, 0], fov: 42, roll: 0, orbit: {speed: 6}}
    look:  # over the first layer's own
      fog: {density: 0}
      sky: {zenith: "#0a1020", horizon: "#26324a", ground: "#0a0c12"}
      lights:
        - {position: [-2, 1, -2], color: deepskyblue, intensity: 5}
