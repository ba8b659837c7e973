"""Readers for what other chatbot products export. Each makes intents, and `intents.py` makes rows of those."""
