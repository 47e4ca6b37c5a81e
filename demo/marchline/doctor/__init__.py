"""`marchline doctor`: what this machine has, and whether it draws correctly."""
