"""A model that a reader writes in the page: a few lines of numpy with one knob."""
