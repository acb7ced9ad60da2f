"""The course site and the slides, both derived from the notebooks."""
