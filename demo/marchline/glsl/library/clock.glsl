// The clock, under the names that timeline expressions use.
uniform float t;         // Seconds into the shot.
uniform float time;      // Seconds into the demo.
uniform float beat;      // Beats into the demo; 0 without a tempo.
uniform float progress;  // From 0 at the shot's start to 1 at its end.
