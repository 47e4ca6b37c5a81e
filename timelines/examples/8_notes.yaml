# Moving and cutting to single notes. `marchline parts` lists this file's parts and markers.
title: Notes
music: ../soundtrack.ogg
midi: ../soundtrack.mid  # the notes, the tempo and the markers
defaults:
  post: [bloom, vignette]
scenes:
  pillars:
    effect: shaders/pillars.glsl
    params: {melody: Lead}
    camera:
      orbit: {angle: 180 + 35 * sin(t / 7)}  # t runs on across the cuts
      fov: 40 - 1.5 * hit("kick")
  field:
    effect: sphere_field
    params:
      radius: 0.55 + 0.15 * hit("kick")
      lamps: 0.05 + 0.3 * hit("Drums:C#3", 1.5)  # one note of a track: the crash
      lamp_color: hsv(pitch("Bass") / 12, 0.9) * (0.3 + held("Bass"))
shots:
  - {scene: pillars, duration: until build, params: {melody: Bells}}
  - {scene: field, duration: until drop}
  - {cuts: [pillars, field], every: [3 beats, 1 beat], duration: 8 bars}
  - {cuts: [field, pillars], on: clap, duration: until breakdown}
  - {scene: pillars, duration: until climax, params: {melody: Bells}, transition: crossfade}
  - {scene: pillars, duration: until credits, transition: flash}
  - {scene: field, duration: 8 bars}
