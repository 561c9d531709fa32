"""Any two images, aligned and down to their pixels."""
