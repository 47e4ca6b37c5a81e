"""The authoring window."""
