"""The arithmetic of a dive into the Mandelbulb, and the search for one."""
