"""The score, instruments and signal processing that soundtrack.py is made with."""
