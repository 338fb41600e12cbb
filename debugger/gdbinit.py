"""What gdb should `source`. All such files share their globals, so the script is a module."""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))
__import__("objrt_gdb")
