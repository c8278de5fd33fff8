"""The phone: what it shows, what can be done to it, and a virtual one."""
