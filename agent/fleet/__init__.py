"""Many phones on many hosts, on Temporal. Only this package needs the extra `fleet`."""
