"""Task lists in the formats that people keep. `reading` reads and ticks one, and `on_host` finds them in a project."""
