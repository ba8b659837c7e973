"""Tunes the default encoder, and trains the verifier and the asking head with it."""
