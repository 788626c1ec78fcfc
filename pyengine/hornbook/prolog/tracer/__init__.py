"""Running a goal step by step, apart from compiled code, which so pays nothing for it."""
