"""Decoding and analysing music."""
