"""Words that a phone shows in languages other than English. A model wrote them."""
