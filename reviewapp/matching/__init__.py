"""Candidates, comparisons, Fellegi-Sunter, the SVM, question choice, assignment and clusters."""
