"""Finding files, reading and hashing them, and decoding them into upright pixels."""
