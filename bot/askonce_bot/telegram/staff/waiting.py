"""Finishes a turn beside everything else, since a handler holds up its FAQ's other staff until it returns."""

import asyncio
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial

from askonce.errors import AskonceError
from askonce_bot.desk.refusal import Refusal, explained, log_bug
from askonce_bot.telegram.sending.outbox import Outcome
from askonce_bot.telegram.turn import Turn


def finish_later(turn: Turn, subject: Hashable, meanwhile: str, work: Callable[[Turn], None]) -> None:
    """Says `meanwhile`, and runs `work`, which may block and must reply. Call it on the event loop.

    The update stays stored until that reply, so what a stop cuts short is done again at the next start.
    """
    later = replace(turn, letters=[])
    done = turn.desk.errands.start((turn.collection.name, subject), partial(work, later))
    if done is None:
        raise Refusal("sources.busy")
    turn.say(meanwhile)
    turn.post()
    turn.receipt.reply = asyncio.create_task(_reply(later, done))


async def _reply(turn: Turn, done: Future[None]) -> Outcome:
    try:
        await asyncio.wrap_future(done)
    except (Refusal, AskonceError) as error:
        turn.say(explained(turn.t, error))
    except Exception as error:
        log_bug(error)
        turn.say(turn.t("sources.went_wrong"))
    outcomes = await asyncio.gather(*map(turn.client.outbox.send, turn.letters))
    return outcomes[-1]
