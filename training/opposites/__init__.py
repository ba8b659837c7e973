"""Rebuilds the guard's CWE weights, and measures the guard."""
