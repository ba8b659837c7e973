"""The `askonce` command, which also prints the chat, the question and the time of each reply handed to the sender."""

import os
import time

from askonce_bot.cli import main
from askonce_bot.telegram.sending.outbox import Outbox

send = Outbox.send


def timed(outbox, letter):
    if letter.reply_to:
        os.write(1, f"{letter.chat_id} {letter.reply_to} {time.time()}\n".encode())  # A reader never sees half of it.
    return send(outbox, letter)


if __name__ == "__main__":
    Outbox.send = timed
    main()
