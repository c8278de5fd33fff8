"""Harmless tasks on a live phone, judged by what the phone itself says: `make test-live DEVICE=serial`."""
