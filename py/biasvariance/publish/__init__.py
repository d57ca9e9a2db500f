"""Builds the static site and the single file."""
