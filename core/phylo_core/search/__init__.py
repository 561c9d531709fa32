"""Copy search: hashes, the library that holds them, and the checking of what they find."""
