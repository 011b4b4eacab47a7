"""Each HTTP client as `post(url, body, timeout)`, which gives the reply. A list as the body is sent as a stream."""

import asyncio
import json

JSON = {"content-type": "application/json"}


def chat(text, **more):
    return json.dumps({"model": "gpt-4o", "messages": [{"role": "user", "content": text}], **more}).encode()


def upload(body):
    return iter(body) if isinstance(body, list) else body


def upload_async(body):
    async def pieces():
        for piece in body:
            yield piece

    return pieces() if isinstance(body, list) else body


def with_urllib(url, body, timeout=30):
    import gzip
    from urllib.request import Request, urlopen

    with urlopen(Request(url, upload(body), JSON), timeout=timeout) as reply:
        return gzip.decompress(reply.read()) if reply.headers["content-encoding"] else reply.read()


def with_requests(url, body, timeout=30):
    import requests

    return requests.post(url, upload(body), headers=JSON, timeout=timeout).content


def with_httpx(url, body, timeout=30):
    import httpx

    with httpx.Client(http2=True, timeout=timeout) as client:
        return client.post(url, content=upload(body), headers=JSON).content


def with_httpx2_async(url, body, timeout=30):
    import httpx2

    async def post():
        async with httpx2.AsyncClient(timeout=timeout) as client:
            return (await client.post(url, content=upload_async(body), headers=JSON)).content

    return asyncio.run(post())


def with_aiohttp(url, body, timeout=30):
    import aiohttp

    async def post():
        async with aiohttp.ClientSession(trust_env=True, timeout=aiohttp.ClientTimeout(total=timeout)) as session:
            return await (await session.post(url, data=upload_async(body), headers=JSON)).read()

    return asyncio.run(post())


CLIENTS = {name[5:]: post for name, post in globals().items() if name.startswith("with_")}
