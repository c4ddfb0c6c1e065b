"""What a request would really do, and which requests are allowed without asking."""
