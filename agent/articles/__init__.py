"""Help articles: finding their procedures, and checking each on a phone."""
