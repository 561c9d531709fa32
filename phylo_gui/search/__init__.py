"""Finding the copies of a picture in a library."""
