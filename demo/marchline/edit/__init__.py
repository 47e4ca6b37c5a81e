"""The authoring window: change it and see it, with the YAML as the only source."""
