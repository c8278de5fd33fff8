"""From text as it is pasted to word pieces, and from the extractor's scores back to steps."""
