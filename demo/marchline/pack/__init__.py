"""A demo as one archive that plays anywhere. Of these modules, only `bundle` travels in it."""
