"""Forms with a file."""

import asyncio
import io
import sys

import aiohttp
import requests

url, sound = f"{sys.argv[1]}/v1/audio/transcriptions", bytes(range(256)) * 2000
print(requests.post(url, {"model": "requests"}, files={"file": ("a.wav", sound)}).json()["text"])


async def main():
    form = aiohttp.FormData({"model": "aiohttp"})
    form.add_field("file", io.BytesIO(sound), filename="a.wav")
    async with aiohttp.ClientSession() as session:
        print((await (await session.post(url, data=form)).json())["text"])


asyncio.run(main())
