"""Results for any model and part of the rows, computed on demand and remembered."""
