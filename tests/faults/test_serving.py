"""The command line beside the real bot."""

import asyncio
from contextlib import asynccontextmanager

from askonce import KnowledgeBase, Settings
from fake_telegram import FakeTelegram, serving
from fake_telegram.process import BotProcess
from soundness import assert_sound


@asynccontextmanager
async def bot_in(folder):
    """Gives a function that says something as the owner, and returns the reply. The bot is killed at the end."""

    tg = FakeTelegram(group_limit=None, overall_limit=None)
    olga = tg.user("Olga")

    async def say(text, words=""):
        return (await bot.say(olga, tg.private(olga), text, words)).text

    async with serving(tg) as url, BotProcess(tg, url, folder, olga) as bot:
        yield say


async def test_both_write_while_a_backup_is_made_and_the_backup_restores(askonce, tmp_path):
    async def keep_adding(commands):
        while not commands.done():
            assert "Saved" in await say(f"/faq_add chat{len(saved)}? | said {len(saved)}")
            saved.append(f"chat{len(saved)}?")
            assert (await say("What is the price?")).endswith("5")
            await asyncio.sleep(0.2)
        await commands

    def command(*arguments):
        return asyncio.to_thread(askonce, *arguments)

    (tmp_path / "faq.csv").write_text("question,answer\n" + "".join(f"file{n}?,read {n}\n" for n in range(2000)))
    saved, live, copy = [], tmp_path / "faq.db", tmp_path / "copy.db"
    async with bot_in(tmp_path) as say:
        assert "Saved" in await say("/faq_add What is the price? | 5")
        await keep_adding(asyncio.gather(command("import", "faq.csv"), command("add", "shell?", "typed")))
        assert (await say("file1999?")).endswith("read 1999")
        assert (await say("shell?")).endswith("typed")
        before_backup = list(saved)
        await keep_adding(asyncio.gather(command("backup", copy)))
        assert "Saved" in await say("/faq_add too late? | lost")

    assert copy.stat().st_mode & 0o077 == 0
    (broken := tmp_path / "broken").mkdir()
    for file in tmp_path.glob("faq.db*"):  # The kill has left a log, which belongs to the old file.
        file.rename(broken / file.name)
    copy.rename(live)
    for path, expected in ((broken / "faq.db", [*saved, "too late?"]), (live, before_backup)):
        with KnowledgeBase(path, Settings(ranker="tfidf")) as kb:
            assert_sound(path, kb.tokeniser)
            assert {entry.question for entry in kb.entries()} >= {*expected, "shell?", "file0?", "file1999?"}
    async with bot_in(tmp_path) as say:
        # The backup may hold an update that was in hand, whose reply then comes first.
        assert (await say("file7?", "file7")).endswith("read 7")
        assert "lost" not in await say("too late?")
