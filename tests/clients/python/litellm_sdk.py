import asyncio

import litellm

litellm.telemetry = False
asked = {"model": "gpt-4o", "messages": [{"role": "user", "content": "Say hello"}]}
print(litellm.completion(**asked).choices[0].message.content)


async def main():
    print([chunk.choices[0].delta.content async for chunk in await litellm.acompletion(**asked, stream=True)])


asyncio.run(main())
