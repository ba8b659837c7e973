"""The fake over HTTP. The paths under /control are for a driver in another process."""

import json
from contextlib import asynccontextmanager

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, RequestHandler

from fake_telegram.checks import Rejected, require

# A form holds these as they are, and every other parameter as JSON.
_TEXTS = {"text", "caption", "parse_mode", "callback_query_id", "inline_query_id", "next_offset", "file_id", "url"}
_TEXTS |= {"language_code", "secret_token", "photo", "video", "document", "animation", "audio", "voice"}
_TEXTS |= {"video_note", "business_connection_id"}


class _Handler(RequestHandler):
    def initialize(self, fake):
        self.fake = fake


class _Method(_Handler):
    async def post(self, token, method):
        form = {name: values[0].decode() for name, values in self.request.body_arguments.items()}
        parameters = {name: value if name in _TEXTS else json.loads(value) for name, value in form.items()}
        parameters |= {name: (files[0].body, files[0].filename) for name, files in self.request.files.items()}
        try:
            require(token == self.fake.token, "Unauthorized", 401)
            self.write({"ok": True, "result": await self.fake.call(method, parameters)})
        except Rejected as rejection:
            if rejection.code is None:
                self.detach().close()
                return
            self.set_status(rejection.code)
            reason = {"error_code": rejection.code, "description": str(rejection), "parameters": rejection.parameters}
            self.write({"ok": False, **reason})


class _File(_Handler):
    def get(self, token, file_id):
        if token == self.fake.token and file_id in self.fake.files and not self.fake.local_folder:
            self.write(self.fake.files[file_id])
        else:
            self.set_status(404)


class _Control(_Handler):
    def post(self, action):
        given = json.loads(self.request.body or "[]")
        if action == "groups":  # [{"id": -1001, "title": "Support", "admins": [7]}]
            for group in given:
                admins = [self.fake.user("Admin", id=user_id) for user_id in group.pop("admins", [])]
                self.fake.group(admins=admins, **group)
            self.write({})
        elif action == "messages":  # [{"chat": -1001, "user": 7, "text": "hello"}]; without a chat, in private
            self.write({"posted": [self._post(**message) for message in given]})
        elif action == "updates":  # [{"message": {...}}], as Telegram would give them, less the update_id
            for update in given:
                self.fake.push(**update)
            self.write({})
        else:  # What the bot has sent since the last time that this was asked.
            sent = [self.fake.sent.popleft() for _ in range(len(self.fake.sent))]
            rows = [{"chat": s.chat_id, "reply_to": s.reply_to, "text": s.text, "time": s.time} for s in sent]
            self.write({"sent": rows, "unconfirmed": len(self.fake.updates), "polling": self.fake.polling})

    def _post(self, user, text, chat=None):
        sender = self.fake.users.get(user) or self.fake.user("Member", id=user)
        return self.fake.post(sender, self.fake.chats[chat] if chat else self.fake.private(sender), text)["message_id"]


@asynccontextmanager
async def serving(fake, port=0):
    """Gives the address to use as `telegram.api_url`."""
    routes = [
        (r"/bot([^/]+)/(\w+)", _Method),
        (r"/file/bot([^/]+)/documents/(.+)", _File),
        (r"/control/(groups|messages|updates|sent)", _Control),
    ]
    application = Application([(*route, {"fake": fake}) for route in routes], log_function=lambda handler: None)
    server, sockets = HTTPServer(application), bind_sockets(port, "127.0.0.1")
    server.add_sockets(sockets)
    try:
        yield f"http://127.0.0.1:{sockets[0].getsockname()[1]}"
    finally:
        fake.news.set()  # Ends a long poll.
        server.stop()
        await server.close_all_connections()
