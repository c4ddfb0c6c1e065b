"""The seeded fault run: nothing said is lost or done twice."""
