"""What each command does, from cases to data. Putting that into words is `render`'s job."""
