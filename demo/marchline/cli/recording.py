"""`record`, `still` and `sheet`."""
