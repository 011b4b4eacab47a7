import os
import sys

from transports import CLIENTS, chat

for client, post in CLIENTS.items():
    name = client + os.environ.get("CHANGE", "")
    for base in sys.argv[1:]:
        body = chat(f"{name} 測試")
        print(post(f"{base}/v1/chat/completions?a=1", body).decode())
        print(post(f"{base}/gzip/v1/chat/completions", chat(name, stream=True)).decode())
        print(post(f"{base}/v1/chat/completions", chat(name, stream=True)).decode())
        print(post(f"{base}/api/chat", [body[:9], body[9:]]).decode())
