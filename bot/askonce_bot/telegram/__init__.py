"""The Telegram surface: it reads an update, calls the desk, and renders what comes back."""
