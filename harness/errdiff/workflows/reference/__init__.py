"""The reference's data: each case's history, and writing its pages to a folder."""
