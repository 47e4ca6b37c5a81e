// The music, under the names that timeline expressions use. Without music, everything is 0.
uniform float level;       // Loudness, from 0 to 1.
uniform float bass;        // Loudness of the low band, from 0 to 1.
uniform float mid;         // Loudness of the middle band, from 0 to 1.
uniform float treble;      // Loudness of the high band, from 0 to 1.
uniform float level_sum;   // level, summed over seconds: a clock that runs with the music.
uniform float bass_sum;    // bass, summed over seconds.
uniform float mid_sum;     // mid, summed over seconds.
uniform float treble_sum;  // treble, summed over seconds.
uniform float bands[32];   // The spectrum, in bands of equal pitch from low to high.

// Loudness at a pitch from 0 (lowest) to 1 (highest).
float spectrum(float pitch) {
    float band = 31.0 * clamp(pitch, 0.0, 1.0);
    int below = min(int(band), 30);
    return mix(bands[below], bands[below + 1], band - float(below));
}
