"""The programs behind run.py's tasks. They are not part of the package."""
