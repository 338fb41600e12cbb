"""Logs what Debian's unar extracts, and keeps it from extracting any file named `secret*`.

Run it as: objrt-trace --script examples/trace/unar-veto.py -- unar archive.zip
"""

import os

import objrt


def veto(call: objrt.Call) -> bool:
    name = os.path.basename(call.args[2])
    is_allowed = not name.startswith("secret") and call.original()
    print("extracting" if is_allowed else "vetoed", name)
    return is_allowed


objrt.hook("-[Unarchiver simpleUnarchiver:shouldExtractEntryWithDictionary:to:]", instead=veto)
