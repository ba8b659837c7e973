"""Asks an askonce server a question, and tells it whether the answer helped.

usage: ASKONCE_KEY=$(askonce key add example) python examples/ask_api.py "cant remember my password"
"""

import getpass
import os
import sys

import httpx

URL = os.environ.get("ASKONCE_URL", "http://127.0.0.1:8000")


def post(path: str, **body: object) -> httpx.Response:
    headers = {"Authorization": f"Bearer {os.environ['ASKONCE_KEY']}"}
    reply = httpx.post(f"{URL}/api/v1/{path}", json={**body, "user": getpass.getuser()}, headers=headers)
    if reply.is_error:
        sys.exit(reply.json()["error"]["message"])
    return reply


result = post("ask", text=" ".join(sys.argv[1:])).json()
if result["decision"] == "answer":
    print(result["candidates"][0]["answer"])
    post("feedback", ask_id=result["ask_id"], helpful=input("Did that help? [y/n] ").lower().startswith("y"))
elif result["decision"] == "suggest":
    print("Did you mean:", *(each["question"] for each in result["candidates"] if each["suggested"]), sep="\n  ")
else:
    print("There is no answer to that yet.")
