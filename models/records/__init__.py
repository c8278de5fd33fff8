"""Readers of recorded tasks: task files, the seq2act TFRecords and Rico's screens. They take bytes and streams."""
