// ShaderFlow's entry point round the one-pass shader.
void main() {
    fragColor = vec4(onePass(gl_FragCoord.xy, iResolution, peerEye, peerTarget).rgb, 1.0);
}
