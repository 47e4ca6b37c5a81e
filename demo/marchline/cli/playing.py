"""`play` and `tempo`."""
