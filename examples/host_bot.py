"""A bot with a command of its own, and the FAQ beside it.

Run it with:  ASKONCE_TOKEN=... python examples/host_bot.py YOUR_USER_ID
"""

import os
import sys

from telegram import Update
from telegram.ext import Application, CommandHandler, ContextTypes

from askonce import KnowledgeBase
from askonce_bot import FaqPlugin


async def ping(update: Update, context: ContextTypes.DEFAULT_TYPE) -> None:
    if update.effective_message:
        await update.effective_message.reply_text("pong")


api = os.environ.get("TELEGRAM_API_URL", "https://api.telegram.org")  # or a self-hosted Bot API server
builder = Application.builder().base_url(f"{api}/bot").base_file_url(f"{api}/file/bot")
application = builder.token(os.environ["ASKONCE_TOKEN"]).build()
application.add_handler(CommandHandler("ping", ping))

with KnowledgeBase("faq.db") as kb:
    FaqPlugin(kb, owners=map(int, sys.argv[1:])).attach(application)
    application.run_polling(allowed_updates=Update.ALL_TYPES)
