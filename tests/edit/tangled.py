"""A timeline that is hard to edit."""

# Every way that a value can come to a shot.
TANGLED = """# Ünïcode 😀
bpm: 97
offset: 0.31
anchors:
  - &night {exposure: 0.5, sun: {intensity: 2}}
  - &grow {keys: [{at: 0, value: 1}, {at: 3, value: 2, ease: smooth}]}
defaults:
  effect: ball.glsl
  duration: 2 bars
  post: [bloom, {vignette: }]   # for all
  transition: wipe
  params: {radius: *grow}
shots:
- name: aliased
  look: *night
  camera: {orbit: {speed: 10}, fov: max(20, 30 + t), dolly: 0.1}  # turns
- {name: flow, duration: 3.3, post: bloom, params: {tint: '#abc', count: 2}, transition: }
- name: merged
  look:
    <<: *night
    lights: {intensity: 3}
  params:
    # first
    radius: >
      1 + 0.1 *
      sin(t)
    tint: [t, {keys: [{at: 1, value: 0}]}, 1]
  camera:
    path: [[0, 0, 5], [5, 0, 0]]  # round
    ahead: 1
  overlays: [title: Hi]
-
- name: layered
  layers:
  - ball.glsl
  - effect: ball.glsl  # second
    params:
  post:
    vignette:
    bloom: {}
  transition: {type: dissolve}"""
