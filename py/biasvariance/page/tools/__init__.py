"""What a reader can do with a result. Nothing here is imported until it is first used."""
