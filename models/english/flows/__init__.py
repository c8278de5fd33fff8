"""The sentences of flows. They are a closed set, so they are matched and not learned."""
