"""Running a program once for many worlds: one solver, over masks or decision diagrams."""
