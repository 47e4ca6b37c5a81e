"""Changes to a YAML text that leave the rest of it, comments included, as it is."""
