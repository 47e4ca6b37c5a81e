"""`marchline web`: a baked plan, and the page in page/ that plays it with WebGL 2."""
