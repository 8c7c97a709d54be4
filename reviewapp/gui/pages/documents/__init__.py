"""The pages of a project made from documents."""
