"""Names the picture on a control that has no words."""
