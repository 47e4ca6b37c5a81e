"""From a shot's light to the screen: lens blur, filters, transitions and the tone map."""
