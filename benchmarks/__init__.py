"""Measurements: speed, the soak, crashes, fuzzing and the risk guard."""
