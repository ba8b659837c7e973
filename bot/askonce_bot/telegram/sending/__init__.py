"""From a reply to Telegram's API: formatting, splitting, pacing and retries."""
