"""The Data page: what the files hold, and how they are compared."""
