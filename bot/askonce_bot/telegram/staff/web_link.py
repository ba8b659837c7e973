"""/faq_web: a one-time link that signs a member of staff in to the console."""

from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.sign_ins import LINK_LIFETIME, Person
from askonce_bot.desk.throttling import MINUTE
from askonce_bot.telegram.turn import Turn


def command(turn: Turn) -> None:
    """The link is sent as text, because Telegram refuses a button that leads to an address such as localhost."""
    t, address = turn.t, turn.desk.config.web_url
    if not address:
        raise Refusal("web_errors.no_console")
    if not turn.private:
        turn.say(t("common.send_in_private", command="/faq_web"), [turn.to_private("web")])
        return
    with turn.once():
        link = turn.desk.sign_ins.link(
            address, Person(turn.user.id, turn.author.name, turn.collection.name, t.language)
        )
    turn.say(t("help.web_link", link=link, minutes=LINK_LIFETIME // MINUTE))
