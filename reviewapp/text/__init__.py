"""Names in documents: tagging, coreference and linking."""
