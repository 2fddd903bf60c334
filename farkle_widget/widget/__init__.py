"""The notebook host: the only layer that knows about anywidget."""
