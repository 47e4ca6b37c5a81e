# Needs this package installed.
shots:
  - effect: pendulums
    duration: 30
    params:
      swing: 20 + 15 * zigzag(progress)
