"""Taggers: each scores every tag for every word, and the best path through that lattice gives the names."""
