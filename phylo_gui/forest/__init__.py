"""The forests as tidy trees of thumbnails."""
