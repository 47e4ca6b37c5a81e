"""2D shaders as Shadertoy runs them: a shot's picture, its buffers, and what those read."""
