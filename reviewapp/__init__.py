"""Record linkage with human review."""
