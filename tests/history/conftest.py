import json

import pytest


class Chat:
    """Builds a Telegram Desktop export."""

    def __init__(self, folder):
        self.path = folder / "result.json"
        self.messages = []
        self._ids = {}

    def say(self, name, text, to=None, **fields):
        user = f"user{self._ids.setdefault(name, 7_001 + len(self._ids))}"
        record = {"id": len(self.messages) + 1, "type": "message", "from": name, "from_id": user, "text": text}
        self.messages.append(record | ({"reply_to_message_id": to} if to else {}) | fields)
        return len(self.messages)

    def act(self, name, action, **fields):
        self.say(name, "", type="service", action=action, **fields)
        record = self.messages[-1]
        record["actor"], record["actor_id"] = record.pop("from"), record.pop("from_id")
        return record["id"]

    def exchange(self, asker, question, helper, answer):
        return self.say(helper, answer, self.say(asker, question))

    def document(self, name="Acme support", id=555):
        return {"name": name, "type": "public_supergroup", "id": id, "messages": self.messages}

    def save(self):
        self.path.write_text(json.dumps(self.document(), ensure_ascii=False), "utf-8")
        return self.path


@pytest.fixture
def chat(tmp_path):
    return Chat(tmp_path)
