"""The bot's own tables. All of its SQL is here."""
