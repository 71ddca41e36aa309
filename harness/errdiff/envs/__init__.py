"""Environments: their specs and locks, the catalogue, and the three kinds that scripts run in."""
