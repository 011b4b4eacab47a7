"""The call that the test servers make. Every request says the same, and only a header tells them apart."""

import os

import httpx

URL = os.environ["PROVIDER"] + "/chat/completions"
BODY = {"model": "m", "messages": [{"role": "user", "content": "Say hello"}]}
client = httpx.Client(timeout=120)
async_client = httpx.AsyncClient(timeout=120)


def ask(tag):
    return client.post(URL, json=BODY, headers={"x-request-id": tag}).text


async def ask_async(tag):
    return (await async_client.post(URL, json=BODY, headers={"x-request-id": tag})).text
