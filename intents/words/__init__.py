"""The first stage: a message becomes words, and the phrases of the grammar are found among them."""
