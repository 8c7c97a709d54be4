"""One module or package for each page of an open project."""
