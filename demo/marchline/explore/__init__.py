"""Seeded variations of a shot, and a contact sheet of those that are worth a look."""
