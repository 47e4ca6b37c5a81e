// Follows a Shadertoy shader that draws a cube map, and calls it for a texel of one face.
vec4 runPass(ivec2 pixel) {
    vec2 place = gl_FragCoord.xy + marchlineShift, p = 2.0 * place / iResolution.xy - 1.0;
    int face = pixel.y / int(iResolution.y);
    float side = face % 2 == 0 ? 1.0 : -1.0;
    // OpenGL's table of which direction each texel of each face stands for.
    vec3 ray = face < 2 ? vec3(side, -p.y, -side * p.x)
             : face < 4 ? vec3(p.x, side, side * p.y)
             : vec3(side * p.x, -p.y, side);
    vec4 color = vec4(0.0);
    marchlineZeroGlobals();
    fx0_mainCubemap(color, place, vec3(0.0), normalize(ray));
    return color;
}
