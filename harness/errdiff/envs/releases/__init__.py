"""A package's releases, their dates, and the environment of each one's day."""
