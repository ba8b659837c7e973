"""What members do: ask, vote, browse and search."""
