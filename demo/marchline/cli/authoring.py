"""`check`, `values`, `schema` and `new`."""
