"""Finding a setting through Settings' own search."""
