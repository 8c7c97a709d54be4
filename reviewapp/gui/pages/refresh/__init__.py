"""The Refresh page: refreshing a source, the links that this changed, and erasing a record."""
