"""The project file. All of its SQL is here."""
