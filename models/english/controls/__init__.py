"""The words for controls and their values, in a how-to and on a screen."""
