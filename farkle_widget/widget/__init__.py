"""The only layer that knows about anywidget and the browser."""
