"""From text as it is pasted to word pieces."""
