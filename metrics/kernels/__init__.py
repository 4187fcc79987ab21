"""Algorithms that several metrics share. They take weights, and know nothing of intervals or wording."""
