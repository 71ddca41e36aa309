"""`errdiff history`: the corpus on each library's own releases, kept as data."""
