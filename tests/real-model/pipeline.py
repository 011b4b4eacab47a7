"""Two roles on OpenAI's SDK: a writer, whose reply is streamed, and an editor."""

import sys

from openai import OpenAI

client = OpenAI(base_url=sys.argv[1], api_key="none")


def ask(role, text, **options):
    messages = [{"role": "system", "content": role}, {"role": "user", "content": text}]
    return client.chat.completions.create(model="SmolLM2-135M-Instruct", messages=messages, max_tokens=32, **options)


events = ask("You are a writer. Answer in one sentence.", "Describe a lighthouse at night.", stream=True)
draft = "".join(choice.delta.content or "" for event in events for choice in event.choices)
edit = ask("You are an editor. Make the text shorter.", f"Shorten this: {draft}")
print(f"Writer: {draft}\nEditor: {edit.choices[0].message.content}")
