"""What the screen and the person say of a step's meaning: its expectation, condition, doubt and other readings."""
