"""The protocols that a virtual phone answers: adb, its shell, and uiautomator2."""
