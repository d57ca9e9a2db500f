"""Models, each fitted to a whole batch of training sets at once."""
