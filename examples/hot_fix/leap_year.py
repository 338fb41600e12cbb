"""Fixes server.c with no restart: a year that ends a century leaps only every 400 years.

Try it, until Ctrl-C:  objrt-trace --attach "$(pgrep -x server)" --script leap_year.py
Leave it in:           objrt-trace --attach "$(pgrep -x server)" --script leap_year.py --keep
"""

import objrt


def is_leap(call: objrt.Call) -> bool:
    year: int = call.args[0]
    return year % 400 == 0 if year % 100 == 0 else bool(call.original())


objrt.hook("-[Calendar isLeapYear:]", instead=is_leap)
