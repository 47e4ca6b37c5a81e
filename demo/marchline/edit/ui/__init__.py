"""The panels, drawn with Dear ImGui, and the keys."""
