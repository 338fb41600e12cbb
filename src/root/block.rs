//! Blocks as objects: `NSBlock` and its three subclasses.

use super::define::{Definition, Methods, Zone, methods};
use crate::abi::{BlockLiteral, Id, Imp, Object};
use crate::block::Block;
use crate::block::class::{
    _NSConcreteGlobalBlock, _NSConcreteMallocBlock, _NSConcreteStackBlock, has_room_for_class,
};
use crate::model::built_in_class;
use crate::sys::OrRecord;

built_in_class!(NS_BLOCK, "NSBlock", size_of::<BlockLiteral>());
built_in_class!(STACK_BLOCK, "__NSStackBlock__", size_of::<BlockLiteral>(), IMMORTAL);
built_in_class!(GLOBAL_BLOCK, "__NSGlobalBlock__", size_of::<BlockLiteral>(), IMMORTAL);
built_in_class!(HEAP_BLOCK, "__NSMallocBlock__", size_of::<BlockLiteral>());

static CLASSES: [Definition; 4] = [
    Definition {
        instance_methods: &[METHODS],
        protocols: &[c"NSCopying"],
        ..Definition::of(&NS_BLOCK)
    },
    Definition { superclass: Some(&NS_BLOCK), ..Definition::of(&STACK_BLOCK) },
    Definition { superclass: Some(&NS_BLOCK), ..Definition::of(&GLOBAL_BLOCK) },
    Definition { superclass: Some(&NS_BLOCK), ..Definition::of(&HEAP_BLOCK) },
];

fn block(this: Object) -> Block {
    // SAFETY: the instances of these classes are blocks.
    unsafe { Block::new(this) }
}

fn copy(this: Object) -> Id {
    block(this).copy().or_record().map(|copy| copy.into_raw())
}

static METHODS: Methods = methods! {
    fn c"copy"(this) -> Id { copy(this) }
    fn c"copyWithZone:"(this, _: Zone) -> Id { copy(this) }
    fn c"dealloc"(this) {
        // SAFETY: `dealloc` is the last message to an object.
        unsafe { block(this).deallocate() }
    }
    fn c"invoke"(this) {
        // SAFETY: `invoke` may be sent only to a block that takes no arguments.
        unsafe { std::mem::transmute::<Imp, extern "C-unwind" fn(Object)>(block(this).invoke())(this) }
    }
};

pub fn install() {
    let [common, .., heap] = &CLASSES;
    common.install();
    // SAFETY: the array exists to hold this record.
    unsafe { heap.install_at((&raw mut _NSConcreteMallocBlock).cast()) };
    install_classes_of_literals();
}

/// Builds each that has room and is not built yet. Never inlined, so that the arrays' addresses are
/// read after they have been rebound.
#[inline(never)]
pub fn install_classes_of_literals() {
    let places = [&raw mut _NSConcreteStackBlock, &raw mut _NSConcreteGlobalBlock];
    for (definition, place) in CLASSES[1..].iter().zip(places) {
        if definition.class.metaclass().superclass().is_none() && has_room_for_class(place.cast()) {
            // SAFETY: the array exists to hold this record, has room for it, and is unused.
            unsafe { definition.install_at(place.cast()) };
        }
    }
}
