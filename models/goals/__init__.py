"""From a goal in a person's own words to the how-to that it means."""
