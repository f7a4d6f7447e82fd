"""Models: an encoder turns tokens into vectors, and a head turns those into labelled spans."""
