"""All that is known about the selected image."""
