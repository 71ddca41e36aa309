"""Resolving specs into locks, and building locks and overlays into interpreters."""
