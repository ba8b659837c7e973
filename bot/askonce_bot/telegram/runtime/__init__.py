"""What keeps the bot quick and its memory flat."""
