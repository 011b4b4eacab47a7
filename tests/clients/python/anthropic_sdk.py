import asyncio
import sys

import anthropic

asked = {"model": "claude-test", "max_tokens": 9, "messages": [{"role": "user", "content": "Say hello"}]}
client = anthropic.Anthropic(base_url=sys.argv[1])
print(client.messages.create(**asked).content[0].text)
with client.messages.stream(**asked) as stream:
    print(list(stream.text_stream))
batch = client.messages.batches.create(requests=[{"custom_id": "one", "params": asked}])
print(client.messages.batches.retrieve(batch.id).processing_status)


async def main():
    async with anthropic.AsyncAnthropic(base_url=sys.argv[1]) as client, client.messages.stream(**asked) as stream:
        print([text async for text in stream.text_stream])


asyncio.run(main())
