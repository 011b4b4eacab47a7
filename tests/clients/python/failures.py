"""Prints the error that each client raises for each address, as a program that falls back would see it."""

import asyncio
import sys

import httpx
from transports import CLIENTS, chat

for name, post in CLIENTS.items():
    for base in sys.argv[1:]:
        try:
            post(f"{base}/v1/chat/completions", chat(name, stream=True), 0.5 if "slow" in base else 30)
        except Exception as error:
            print(name, type(error).__name__, type(getattr(error, "reason", None)).__name__)


async def give_up():
    async with httpx.AsyncClient() as client:
        try:
            await asyncio.wait_for(client.post(f"{sys.argv[1]}/v1/chat/completions", content=chat("wait_for")), 0.5)
        except asyncio.TimeoutError:
            print("gave up")


asyncio.run(give_up())
