"""Times each feature through each interface that has it, on a small and a large input."""
