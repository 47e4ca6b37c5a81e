// One of a shot's `overlays`. Each kind of overlay changes some of these defaults.
uniform vec2 position = vec2(0.5);  // [0, 1] Where its anchor is: [0, 0] is top left, [1, 1] bottom right.
uniform vec2 anchor = vec2(0.5);    // [0, 1] The point of its own box that goes there.
uniform float size = 0.05;          // [0.01, 0.6] The height of a line or an image, over the picture's shorter side.
uniform vec3 color = vec3(1.0);     // Its colour. It multiplies an image.
uniform float opacity = 1.0;        // [0, 1] From unseen to solid.
uniform float rotation = 0.0;       // [-180, 180] Degrees anticlockwise about the anchor.
uniform float shadow = 0.5;         // [0, 1] A soft dark halo that keeps text legible.
uniform float travel;               // [0, 1] How far credits or a scroller have gone. Default: evenly from `from` to `to`.
uniform float wave_height = 0.0;    // [0, 1] A ripple through the text, in lines.
uniform float wave_speed = 0.5;     // [-3, 3] Ripples a second.
uniform bool fit = true;            // Shrink it where it would be wider than the picture.
