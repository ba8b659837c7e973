"""What keeps the bot quick and its memory flat. Nothing here knows about FAQs."""
