"""The step loop, and what it does around every move."""
