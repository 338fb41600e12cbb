"""Checks the JUnit XML that objrt-test writes for the folder `text`."""

import sys
from xml.etree import ElementTree

(suite,) = ElementTree.parse(sys.argv[1]).getroot()
assert [suite.get(name) for name in ("tests", "failures", "skipped")] == ["3", "1", "1"]
(failure,), (output,), (skip,) = suite
assert [failure.tag, output.tag, skip.tag] == ["failure", "system-out", "skipped"]
assert failure.get("message") == r'failed - <a b="c">&]]>\u{1b}\u{0}\u{ffff}é'
assert str(output.text).endswith("\ufffd\\u{1}\\r9 passed, 0 failed\n")
assert skip.get("message") == "Test skipped - not <today>"
assert suite[2].get("name") == "test跳过"
