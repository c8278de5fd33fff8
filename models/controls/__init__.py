"""Reads the controls on a screen: what each is called, what it holds, and where a touch changes that."""
