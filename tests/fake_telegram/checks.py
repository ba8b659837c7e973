"""What Telegram refuses, in its own words."""

import re

ENTITY_TYPES = {"bold", "italic", "underline", "strikethrough", "spoiler", "code", "pre", "text_link", "text_mention"}
ENTITY_TYPES |= {"blockquote", "expandable_blockquote", "custom_emoji", "url", "mention", "bot_command", "date_time"}


class Rejected(Exception):
    def __init__(self, description, code=400, **parameters):
        super().__init__(f"Bad Request: {description}" if code == 400 else description)
        self.code, self.parameters = code, parameters


def require(condition, description, code=400):
    if not condition:
        raise Rejected(description, code)


def is_url(url):
    return re.fullmatch(r"(https?://[\w-]+(\.[\w-]+)+|tg://\w+)\S*", url or "") is not None


def check_text(text, entities, limit=4096):
    data = text.encode("utf-16-le")
    require(len(data) // 2 <= limit, "message is too long" if limit == 4096 else "message caption is too long")
    require(text.strip() or limit != 4096, "message text is empty")
    require(len(entities) <= 100, "ENTITIES_TOO_LONG")  # Telegram drops the rest in silence, which is worse.
    for entity in entities:
        require(entity["type"] in ENTITY_TYPES, "can't parse MessageEntity: Unsupported type specified")
        start, end = 2 * entity["offset"], 2 * (entity["offset"] + entity["length"])
        require(0 <= start < end <= len(data), "can't parse entities: entity ends after the end of the text")
        for edge in (start, end):
            require(not b"\xdc" <= data[edge + 1 : edge + 2] <= b"\xdf", "entity is in a middle of a UTF-16 symbol")
        require(entity["type"] != "date_time" or "unix_time" in entity, "can't parse MessageEntity: no unix_time")
        require(entity["type"] != "text_link" or is_url(entity.get("url")), "entity URL is invalid: Wrong HTTP URL")


def check_keyboard(markup):
    rows = (markup or {}).get("inline_keyboard", [])
    require(sum(map(len, rows)) <= 100 and all(len(row) <= 8 for row in rows), "reply markup is too long")
    for button in (button for row in rows for button in row):
        require(button["text"].strip(), "can't parse inline keyboard button: Text must be non-empty")
        if "url" in button:
            require(is_url(button["url"]), "BUTTON_URL_INVALID")
            if start := re.search(r"//t\.me/\w+\?start=(.*)", button["url"]):
                require(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", start[1]), "START_PARAM_INVALID")
        else:
            require(1 <= len(button.get("callback_data", "").encode()) <= 64, "BUTTON_DATA_INVALID")


def check_commands(commands):
    require(len(commands) <= 100, "BOT_COMMANDS_TOO_MUCH")
    for command in commands:
        require(re.fullmatch(r"[a-z0-9_]{1,32}", command["command"]), "BOT_COMMAND_INVALID")
        require(1 <= len(command["description"]) <= 256, "BOT_COMMAND_DESCRIPTION_INVALID")
