"""Learns from a group's history: draft entries, word vectors, synonyms and topics."""
