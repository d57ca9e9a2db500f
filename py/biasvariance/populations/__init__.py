"""Known truths that training sets are drawn from."""
