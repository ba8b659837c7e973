"""The real `askonce run` with its console, against the fake Telegram, and a way to use it as a browser would."""

import asyncio
import json
import os
import socket
import struct
import subprocess
import sys
import threading
import time
import zlib
from contextlib import contextmanager
from pathlib import Path

import httpx
import lxml.html

from askonce import KnowledgeBase
from askonce.sources import Mirror, Origin, read_origin
from askonce_bot.config import load_config
from askonce_bot.desk import Desk
from askonce_bot.desk.access import Editor
from askonce_bot.desk.keys import ApiKeys
from askonce_bot.desk.sign_ins import Person, SignIns
from fake_telegram import TOKEN, FakeTelegram, serving

ASKONCE = Path(sys.executable).with_name("askonce")
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("ASKONCE_")}


def eventually(condition, seconds=60, pause=0.02):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(pause)
    return result


def png(shade=0):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(bytes([0, shade]))) + chunk(b"IEND", b"")


def words_of(response):
    """What the page's main part says."""
    return " ".join(lxml.html.fromstring(response.text.replace("</p>", " </p>")).find(".//main").text_content().split())


class Visitor(httpx.Client):
    """It follows redirects, and checks that no reply holds the bot's token."""

    def __init__(self, base_url, **options):
        hooks = {"response": [self._check]}
        options |= {"verify": False, "trust_env": False, "follow_redirects": True, "timeout": 60}
        super().__init__(base_url=base_url, event_hooks=hooks, **options)
        self.csrf = ""

    def sign_in(self, link):
        self.post(link)
        self.csrf = lxml.html.fromstring(self.get(httpx.URL(link).join("/faqs")).text).forms[0].fields["csrf"]
        return self

    def send_form(self, path, files=None, **fields):
        return self.post(path, data={"csrf": self.csrf} | fields, files=files)

    def submit(self, page, button, files=None, **changes):
        """Presses the first button with this text, in a form that is filled as on the page but for `changes`."""
        document = lxml.html.fromstring(page.text)
        pressed = next(each for each in document.iter("button") if each.text_content().strip().startswith(button))
        form, fields = next(pressed.iterancestors("form")), {}
        for name, value in form.form_values():
            fields.setdefault(name, []).append(value.replace("\n", "\r\n"))
        if pressed.get("name"):
            fields[pressed.get("name")] = pressed.get("value")
        return self.post(page.url.join(form.action), data=fields | changes, files=files)

    def finished(self, page):
        """The page of a job, once its work is done."""
        eventually(lambda: "data-finished" in self.get(page.url, params={"piece": 1}).text, pause=0.2)
        return self.get(page.url)

    @staticmethod
    def _check(response):
        assert TOKEN.partition(":")[2].encode() not in response.read() + str(response.headers.raw).encode()


@contextmanager
def console(folder, *options, command=ASKONCE, **variables):
    """Runs `askonce web`, and gives a visitor who has used the link that it printed."""
    arguments, environment = [command, "web", "--port", "0", *options], ENVIRONMENT | variables
    with subprocess.Popen(arguments, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            link = process.stdout.readline().strip()
            assert link.startswith("http://127.0.0.1:")
            with Visitor(link.partition("/sign-in")[0]) as visitor:
                yield visitor.sign_in(link)
        finally:
            process.terminate()
    assert process.returncode == 0


class Site:
    """Olga owns the bot. In each new group Ann is an admin, Eddy an editor and Bob a member."""

    def __init__(self, folder):
        self.folder, self.log = folder, folder / "log"
        self.tg = FakeTelegram(group_limit=None, overall_limit=None)
        self.olga, self.ann, self.eddy, self.bob = map(self.tg.user, ("Olga", "Ann", "Eddy", "Bob"))
        self.visitors = []

    @contextmanager
    def running(self, **settings):
        with self._telegram() as self.api_url, socket.create_server(("127.0.0.1", 0)) as free:
            self.url = f"http://127.0.0.1:{free.getsockname()[1]}"
            free.close()
            config = {"ranker": "tfidf", "owners": [self.olga["id"]], "groups": "open", "web_url": self.url}
            config |= settings | {"telegram": {"api_url": self.api_url}}
            (self.folder / "config.yaml").write_text(json.dumps(config))
            config = load_config(self.folder / "config.yaml")
            with KnowledgeBase(self.folder / "faq.db", config) as self.kb, self.log.open("wb") as log:
                self.desk = Desk(self.kb, config)
                options = {"cwd": self.folder, "env": ENVIRONMENT | {"ASKONCE_TOKEN": TOKEN}}
                process = self.process = subprocess.Popen([ASKONCE, "run"], stdout=log, stderr=log, **options)
                try:
                    eventually(lambda: "Serving as" in self.log.read_text() or process.poll())
                    yield self
                finally:
                    process.terminate()
                    assert process.wait(60) == 0, self.log.read_text()

    def group(self, title="Support"):
        """The name of its collection."""
        name = str(self.tg.group(title, admins=[self.ann], members=[self.eddy, self.bob], bot="administrator").id)
        self.desk.settings.set_title(name, title)
        self.desk.access.add_editor(name, Editor(self.eddy["id"], "Eddy"))
        return name

    def link(self, user, collection):
        """Without a user, as the command line prints it."""
        person = Person(user["id"], user["first_name"], collection) if user else Person(None, "owner", collection)
        return SignIns(self.kb.store).link(self.url, person)

    def stranger(self, path="/", **options):
        self.visitors.append(Visitor(self.url + path, **options))
        return self.visitors[-1]

    def signed_in(self, user, collection):
        """Paths that it is given are within the collection."""
        return self.stranger(f"/c/{collection}/").sign_in(self.link(user, collection))

    def key(self, collection, *, may_edit=True, maker=None):
        keys, person = ApiKeys(self.kb.store), Person(maker and maker["id"], "test", collection)
        return keys.add(f"key {len(keys.of(collection))}", collection, person, may_edit=may_edit)

    def caller(self, collection, **options):
        return self.stranger("/api/v1/", headers={"authorization": f"Bearer {self.key(collection, **options)}"})

    def card(self, collection, text, people=1, **options):
        for number in range(people):
            self.desk.inbox.record(collection, text, asker=f"person {number}", **options)
        return next(card.id for card in self.desk.inbox.cards(collection, limit=50) if text in card.examples)

    def source(self, collection, name, text):
        (self.folder / name).write_text(text, "utf-8")
        Mirror(self.kb).add(read_origin(Origin(str(self.folder / name))), collection=collection)
        return Mirror(self.kb).sources(collection)[-1].id

    def whisper(self, user, text):
        """Writes to the bot in private, and returns its reply."""
        before = len(self.tg.sent)
        self._loop.call_soon_threadsafe(self.tg.post, user, self.tg.private(user), text)
        return self.told(user, before)

    def told(self, user, since):
        return eventually(lambda: [sent for sent in list(self.tg.sent)[since:] if sent.chat_id == user["id"]])[0]

    @contextmanager
    def _telegram(self):
        """On a thread, since the tests block."""
        self._loop, server = asyncio.new_event_loop(), serving(self.tg)
        thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        thread.start()
        try:
            yield asyncio.run_coroutine_threadsafe(server.__aenter__(), self._loop).result()
        finally:
            asyncio.run_coroutine_threadsafe(server.__aexit__(None, None, None), self._loop).result()
            self._loop.call_soon_threadsafe(self._loop.stop)
            thread.join()
            self._loop.close()
