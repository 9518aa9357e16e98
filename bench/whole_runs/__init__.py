"""Times whole runs of tway from the tables in suites.toml, and checks every array."""
