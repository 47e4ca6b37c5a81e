# Four ways to move the camera.
title: Camera
defaults:
  effect: csg
  duration: 5
shots:
  - name: orbit
    camera:
      orbit: {radius: 7, elevation: 25, speed: 30}
  - name: path
    effect: sphere_field
    camera:
      path: [[0, 0, 0], [0, 0.4, 3], [3, 0.2, 6], [6, 0, 6.2], [9, 0, 9]]
      ahead: 2
      roll: 8 * sin(t)
  - name: vertigo
    effect: primitives
    camera:
      position: [3, 4, -14]
      fov: 16
      dolly: 0.55 * progress
      vertigo: 1
  - name: handheld
    effect: primitives
    camera:
      shake: {amount: 0.8, speed: 2}
      aperture: 0.02
