"""Measures how well an FAQ answers."""
