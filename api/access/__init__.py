"""What a request must get past before a route sees it."""
