// Follows a Shadertoy shader, and calls it.
vec4 marchlineImage(vec2 marchlinePlace) {
    vec4 marchlineColor = vec4(0.0);
    mainImage(marchlineColor, marchlinePlace);
    return marchlineColor;
}
