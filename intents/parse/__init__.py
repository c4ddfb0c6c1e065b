"""The third stage: rules are laid over the marked message, and the best fit becomes commands."""
