"""The ways to say hello."""

HELLO = r"(?:hi+|hello|hey|good (?:morning|afternoon|evening))\b|(?:大家|[你您])好|在[吗嗎么]|哈[喽囉]|嗨"  # a pattern
