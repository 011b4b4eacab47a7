"""Times the start of a Python with the environment that this one was given, and of one without the hook's variables."""

import json
import os
import posix
import sys
from time import perf_counter

BARE = {name: value for name, value in os.environ.items() if not name.startswith(("CREW_RECORDER", "PYTHONPATH"))}


def start(env):
    began = perf_counter()
    # `os.posix_spawn` would hand the hook on.
    os.waitpid(posix.posix_spawn(sys.executable, [sys.executable, "-c", "pass"], env), 0)
    return (perf_counter() - began) * 1000


rounds = [(start(dict(os.environ)), start(BARE)) for _ in range(int(sys.argv[1]))]
print(json.dumps(list(zip(*rounds))))
