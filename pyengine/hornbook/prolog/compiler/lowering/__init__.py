"""From the goal form to the instruction form, for one pattern of modes."""
