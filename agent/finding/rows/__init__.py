"""Which row a step means, decided over the whole list: by its heading, by counting, or among its namesakes."""
