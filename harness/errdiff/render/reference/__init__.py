"""The reference, as a site and as Markdown."""
