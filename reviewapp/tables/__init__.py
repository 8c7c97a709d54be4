"""Read, profile and write users' tables."""
