"""A Schoko-Hexe bot in a process of its own. It imports nothing of witchcore.

witchcore tournament schoko_hexe "exec:python examples/process_bot.py" random
"""

import json
import sys

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] != "move":
        continue
    if message["decision"]["kind"] == "draw":
        action = "stop" if sum(message["table"]["held"].values()) >= 2 else "draw"
    else:
        action = message["legal"][0]
    # Without the flush, the answer would wait in a buffer until the time is up.
    print(action, flush=True)
