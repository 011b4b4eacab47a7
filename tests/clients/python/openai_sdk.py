import asyncio
import os

import openai

asked = {"model": "gpt-4o", "messages": [{"role": "user", "content": "Say hello"}]}
client = openai.OpenAI()
print(client.chat.completions.create(**asked).choices[0].message.content)
print([chunk.choices[0].delta.content for chunk in client.chat.completions.create(**asked, stream=True)])
print(client.audio.transcriptions.create(model="whisper-1", file=("a.wav", bytes(range(256)))).text)
queued = client.responses.create(model="gpt-4o", input="Later", background=True)
print(queued.status, client.responses.retrieve(queued.id).output_text)

azure = openai.AzureOpenAI(azure_endpoint=os.environ["AZURE_ADDRESS"], api_key="azure-key", api_version="2024-10-21")
print(azure.chat.completions.create(**asked).choices[0].message.content)


async def main():
    for transport in (openai.DefaultAsyncHttpxClient, openai.DefaultAioHttpClient):
        async with openai.AsyncOpenAI(http_client=transport()) as client:
            print([event.type async for event in await client.responses.create(model="o3", input="Hi", stream=True)])


asyncio.run(main())
