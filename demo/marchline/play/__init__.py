"""The window, the audio clock and pacing."""
