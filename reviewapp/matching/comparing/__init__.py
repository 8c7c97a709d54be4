"""How two values of one kind can agree: the levels of a comparison."""
