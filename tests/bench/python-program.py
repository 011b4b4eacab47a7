"""The user's program, on OpenAI's SDK. Each line of its input names a task, and it prints the result."""

import hashlib
import json
import sys
from contextlib import nullcontext
from statistics import median
from time import perf_counter

import openai

SYSTEM = "You answer questions about a garden, in plain words and in good order. " * 40
replies = hashlib.sha256()
asked = 0


def recorder():
    if not sys.argv[1:]:
        return nullcontext()
    import vcr

    mode, folder = sys.argv[1:]
    # JSON is the quicker of its two formats.
    settings = vcr.VCR(serializer="json", record_mode="all" if mode == "record" else "none")
    return settings.use_cassette(f"{folder}/cassette.json")


def ask(model):
    global asked
    asked += 1
    question = f"Question {asked}: {'what grows well in the shade of a wall? ' * 40}"
    messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": question}]
    return client.chat.completions.create(model=model, stream=model != "plain", messages=messages)


def streamed(model):
    start, first = perf_counter(), None
    for chunk in ask(model):
        first = first or perf_counter() - start
        replies.update((chunk.choices[0].delta.content or "").encode())
    return first * 1000, (perf_counter() - start) * 1000


def plain(calls):
    start = perf_counter()
    for _ in range(calls):
        replies.update(ask("plain").choices[0].message.content.encode())
    return (perf_counter() - start) * 1000


TASKS = {
    "thinking": lambda calls: median(streamed("thinking")[0] for _ in range(calls)),
    "long": lambda: streamed("long")[1],
    "plain": plain,
    "digest": replies.hexdigest,
}

with recorder():
    client = openai.OpenAI(api_key="scripted-key-for-the-benchmark")
    for line in sys.stdin:
        task, *numbers = line.split()
        print("result", json.dumps(TASKS[task](*map(int, numbers))), flush=True)
