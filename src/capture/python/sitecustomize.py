"""Python imports this at its start, because the command line puts this folder first in PYTHONPATH.

A command may start any Python, so this file must run in old ones too.
"""

import os
import sys

_folder = os.path.dirname(os.path.abspath(__file__))

if sys.version_info[:2] >= (3, 9) and os.environ.get("CREW_RECORDER_HOOK"):
    from _crew_recorder.start import start

    start()

# The program gets the search path that it would have had, and with it its own sitecustomize.
sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != _folder]
_this = sys.modules.pop("sitecustomize")
try:
    __import__("sitecustomize")
except ImportError as error:
    if getattr(error, "name", "sitecustomize") != "sitecustomize":
        raise
finally:
    sys.modules.setdefault("sitecustomize", _this)
