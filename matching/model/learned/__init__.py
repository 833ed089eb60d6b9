"""The learned rule's model: what it reads of a pair, and the probability that it gives."""
