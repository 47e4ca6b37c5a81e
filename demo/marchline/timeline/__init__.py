"""YAML to a frozen Timeline, and a Timeline to a Frame."""
