"""crewcall's speed beside aipager's. The method is in benchmarks/README.md."""
