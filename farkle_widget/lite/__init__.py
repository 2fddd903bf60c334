"""The game and the lessons as a static JupyterLite site."""
