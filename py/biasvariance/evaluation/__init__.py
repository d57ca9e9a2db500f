"""Ways to measure models: decompositions, splits, resampling and closed forms."""
