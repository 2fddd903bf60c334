"""Every piece of HTML, chart and CSV."""
