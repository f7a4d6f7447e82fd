"""The extract stage: find the mentions in the texts that lack them."""
