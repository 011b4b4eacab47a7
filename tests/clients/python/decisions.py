"""Asks with each client, and shows that an event loop goes on while a decision is awaited."""

import asyncio
import sys

import aiohttp
import httpx
from transports import CLIENTS, chat

url = f"{sys.argv[1]}/v1/chat/completions"
for name, post in CLIENTS.items():
    post(url, chat(name))
    post(url, [chat(name)])


async def together():
    async with httpx.AsyncClient() as client, aiohttp.ClientSession() as session:
        calls = [client.post(url, content=chat("together")) for _ in range(20)]
        await asyncio.gather(*calls, *(session.post(url, data=chat("together")) for _ in range(20)))


asyncio.run(together())
