"""The Review page: the list, the pair, and the records around it."""
