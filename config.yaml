# Every setting, with its default. The bot's token is not one: it comes from the variable ASKONCE_TOKEN.

# Who may use the bot

owners: []              # Telegram user ids. With none, `askonce run` prints a link that makes you the owner
groups: approved        # approved: only groups that an owner added the bot to or approved; open: any group

# How a group starts out. Its admins can change these with /faq_settings

listen: all             # all: also answer questions that it overhears; mentions: only when addressed; off
offers: private         # "Did you mean" for an overheard question. private: only the asker sees it; public; off
strictness: balanced    # careful: fewer answers, fewer mistakes; balanced; eager: more of both
language: auto          # of the bot's own messages. auto: follow each person; en; zh
cooldown: 60            # seconds before the same entry is sent to the same chat or topic again
delete_after: 0         # seconds before the bot deletes its messages in a group; 0 keeps them

# Limits and privacy

member_limit: 6         # replies a minute to one member of a group
stale_after: 300        # seconds after which a question gets no reply, as when the bot was down
retention_days: 30      # how long members' questions and the statistics are kept
digest_hour: 9          # when the daily digest goes out, from 0 to 23, by the server's clock

# Matching

ranker: hybrid          # hybrid: words and meaning; tfidf: words alone, with no model to download
model: ibm-granite/granite-embedding-97m-multilingual-r2  # a name on the Hugging Face Hub, or a local folder
custom_words: []        # words and phrases to keep whole, such as [Pro Max, 云盘]
synonyms: []            # lists of words that mean the same, such as [[refund, money back], [续费, 续订]]
opposites: []           # pairs that must never answer each other, such as [[stake, unstake]]
weighting: tfidf        # of a term in the word similarity: tfidf, count or boolean
metric: cosine          # of the word similarity: cosine or euclidean

# The web console and the HTTP API

web_url: ""             # the address that people open, such as https://faq.example.org. With one, `askonce run` serves it
web_listen: 127.0.0.1   # the address that it listens on
web_port: 0             # and the port. 0 means the one in an http web_url, or else 8000
api_limit: 600          # requests a minute for each key

# The connection

telegram:
  api_url: https://api.telegram.org    # or a self-hosted Bot API server; /faq_import needs its --local
  messages_per_second: 30              # over all chats; raise it only if Telegram has raised your limit
  webhook_url: ""                      # the public https address that Telegram should call; empty means polling
  webhook_listen: 127.0.0.1            # the address that your reverse proxy forwards the webhook to
  webhook_port: 8080                   # and its port
