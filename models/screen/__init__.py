"""A hierarchy as a person sees it: windows, layers, objects and pages."""
