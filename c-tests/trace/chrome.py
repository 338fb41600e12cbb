"""Checks that a Chrome file nests properly, and prints each call as DEPTH NAME OUTCOME, in JSON."""

import json
import sys
from collections import defaultdict

with open(sys.argv[1], encoding="utf-8") as file:
    trace = json.load(file)
assert trace["otherData"] == {"format": "objrt-trace", "version": 1}

stacks: dict[tuple[int, int], list[str]] = defaultdict(list)
times: dict[tuple[int, int], float] = defaultdict(float)
for event in trace["traceEvents"]:
    thread = (event["pid"], event["tid"])
    assert event["ts"] >= times[thread], event
    times[thread] = event["ts"]
    if event["ph"] == "B":
        stacks[thread].append(event["name"])
    else:
        name = stacks[thread].pop()
        print(json.dumps([len(stacks[thread]), name, *event.get("args", {}).values()]))
assert not any(stacks.values()), stacks
