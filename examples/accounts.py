"""Sorts Python objects with GNUstep's key-value coding, hooks them, and catches an exception.

Run it, once the package is installed, as: python3 accounts.py
"""

import objrt

objrt.load_foundation()
classes = objrt.classes


class Account(classes.NSObject):
    def __init__(self, owner: str, cents: int) -> None:
        self.owner, self.cents = owner, cents

    @objrt.method("q@:")
    def balance(self) -> int:
        return self.cents

    @objrt.method("v@:q")
    def deposit_(self, cents: int) -> None:
        self.cents += cents


def cap(call: objrt.Call) -> None:
    call.args[0] = min(call.args[0], 500)


accounts = classes.NSArray.arrayWithArray_([Account("Ada", 300), Account("Grace", 100)])
with objrt.hook("-[Account deposit:]", before=cap):
    accounts[1].deposit_(10_000)

by_balance = classes.NSSortDescriptor.sortDescriptorWithKey_ascending_("balance", False)
print([account.owner for account in accounts.sortedArrayUsingDescriptors_([by_balance])])
print(accounts.valueForKeyPath_("@max.balance"))
try:
    accounts.valueForKey_("colour")
except objrt.ObjCError as error:
    print(error.name)
