"""A child process that holds a model while it is in use, since only its end gives back a library's memory."""
