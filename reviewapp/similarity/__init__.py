"""Static string metrics and the learned edit distance."""
