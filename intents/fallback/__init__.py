"""What is tried when no rule fits. Nothing found here runs without a yes."""
