"""The drawing code of the lessons, one module each, so that their cells hold only mathematics."""
