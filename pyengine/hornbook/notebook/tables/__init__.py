"""Data cells: tables as people save them, read into facts."""
