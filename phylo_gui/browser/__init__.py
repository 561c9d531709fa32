"""The files of the set, as thumbnails."""
