"""What agents on other hosts cost, on real sshd. The method is in benchmarks/README.md."""
