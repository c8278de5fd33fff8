"""A run from request to record: the service, the queues, questions to the person, and the journal."""
