"""Serves until it is killed. The first line of its output is JSON with the address and the token."""

import argparse
import asyncio
import gc
import json

from fake_telegram import TOKEN, FakeTelegram, serving


async def main():
    parser = argparse.ArgumentParser(prog="python -m fake_telegram", description=__doc__)
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--no-flood-limits", action="store_true")
    options = parser.parse_args()
    limits = {"group_limit": None, "overall_limit": None} if options.no_flood_limits else {}
    async with serving(FakeTelegram(remembered=50_000, **limits), options.port) as url:
        print(json.dumps({"url": url, "token": TOKEN}), flush=True)
        await asyncio.Event().wait()


gc.set_threshold(5_000, 10, 1_000)  # A pause here would be counted as the bot's delay.
asyncio.run(main())
