"""Results as people read them: SVG figures, HTML tables and plain text."""
