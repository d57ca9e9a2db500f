"""What a lab is: its parameters, its simulation, and its result as data."""
