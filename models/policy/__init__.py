"""The learned policies of Modular Networks."""
