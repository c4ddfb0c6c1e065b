"""What the released crewcall leaves behind, carried on by this one."""
