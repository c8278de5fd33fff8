"""A run: the step loop, its guards and questions, the journal, the device queues and replay."""
