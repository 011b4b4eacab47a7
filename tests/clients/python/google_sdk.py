import asyncio
import sys

from google import genai

asked = {"model": "gemini-2.5-flash", "contents": "Say hello"}
client = genai.Client(api_key="google-key", http_options={"base_url": sys.argv[1]})
print(client.models.generate_content(**asked).text)
print([chunk.text for chunk in client.models.generate_content_stream(**asked)])


async def main():
    print([chunk.text async for chunk in await client.aio.models.generate_content_stream(**asked)])
    await client.aio.aclose()


asyncio.run(main())
