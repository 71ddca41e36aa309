"""The data that flows from a runner to a report, and the results file that stores it."""
