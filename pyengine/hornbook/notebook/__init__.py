"""Cells, their scope, and one session under three fronts: page, command line and Python."""
