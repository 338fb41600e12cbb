"""A class, a protocol, structs, a block and Foundation's collections, all through rubicon-objc.

docs/languages.md has the command that runs it.
"""

# Rubicon has no type information.
# mypy: allow-subclassing-any, allow-untyped-decorators, disable-error-code="import-untyped"

from ctypes import c_void_p

import rubicon_on_objrt  # noqa: F401
from rubicon.objc import (
    Block,
    NSInteger,
    NSMakeRect,
    NSObject,
    NSRect,
    NSUInteger,
    ObjCClass,
    ObjCInstance,
    ObjCProtocol,
    at,
    objc_id,
    objc_method,
    objc_property,
    py_from_ns,
)
from rubicon.objc.runtime import SEL, autoreleasepool


class Priced(metaclass=ObjCProtocol):
    price = objc_property(NSInteger)


class Item(NSObject, protocols=[Priced]):  # type: ignore[call-arg]
    name = objc_property()
    price = objc_property(NSInteger)
    shelf = objc_property(weak=True)

    @objc_method
    def compare_(self, other: objc_id) -> NSInteger:
        return (self.price > other.price) - (self.price < other.price)

    @objc_method
    def doubled_(self, box: NSRect) -> NSRect:
        return NSMakeRect(0, 0, 2 * box.size.width, 2 * box.size.height)

    @objc_method
    def dealloc(self) -> None:
        print("gone, at a price of", self.price)


def make_item(name: str, price: int) -> Item:
    item: Item = Item.new()
    item.name, item.price = name, price
    return item


def show(item: objc_id, index: NSUInteger, _stop: c_void_p) -> None:
    print(f"{index}: {ObjCInstance(item).name}")


with autoreleasepool():
    cake, tea = make_item("cake", 5), make_item("tea", 3)
    print("priced:", isinstance(tea, Priced))

    # Base calls the Python method, and then the block.
    items = at([cake, tea]).sortedArrayUsingSelector(SEL("compare:"))
    items.enumerateObjectsUsingBlock(Block(show))
    print("prices:", py_from_ns(items.valueForKey("price")))

    size = tea.doubled(NSMakeRect(0, 0, 3, 4)).size
    print("doubled:", size.width, size.height)

    tea.shelf = shelf = ObjCClass("NSMutableSet").new()
    print("on a shelf:", tea.shelf is shelf)
    del shelf

print("shelf afterwards:", tea.shelf)

with autoreleasepool():
    make_item("jam", 2)
