"""The same agent as journal-agent.js, recorded by vcrpy."""

import json
import sys
from pathlib import Path
from urllib.request import Request, urlopen

import vcr

address, steps = sys.argv[1:]
last = json.loads(Path("last-request.json").read_text())
with vcr.use_cassette("peer/cassette.yaml", record_mode="all"):
    for step in range(int(steps)):
        request = {**last, "messages": last["messages"][: 2 + 2 * step]}
        body = json.dumps(request, separators=(",", ":")).encode()
        urlopen(Request(f"{address}/v1/chat/completions", body, {"content-type": "application/json"})).read()
