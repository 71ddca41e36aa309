"""Defective messages, found in a library's source without running it.

What `linter` imports is only the standard library, so that a newer Python can run it.
"""
