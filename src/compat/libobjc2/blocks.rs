//! Blocks as libobjc2 has them: under Base's root class, and copied by `retain`.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::AcqRel;

use crate::abi::{BlockLiteral, Class, ClassFlags, Id};
use crate::block::Block;
use crate::block::class::{heap_class, stack_class};
use crate::encoding::Kind;
use crate::model::built_in_class;
use crate::root::{COUNTING, Definition, Methods, add_methods, methods};
use crate::sys::{OrRecord, Result, refuse};
use crate::{change, encoding};

// Base adds its methods for blocks to the class of this name.
built_in_class!(BLOCK_BASE, "_NSBlock", size_of::<BlockLiteral>());

static DEFINITION: Definition = Definition::of(&BLOCK_BASE);

/// Says that the class's counting methods need not be sent.
pub static COMPLIANT: Methods = methods! {
    fn c"_ARCCompliantRetainRelease"(_) {}
};

/// Code for libobjc2 keeps a block with `retain`, as it would any object.
static ON_STACK: Methods = methods! {
    fn c"retain"(this) -> Id {
        // SAFETY: the instances of the class are blocks.
        unsafe { Block::new(this) }.copy().or_record().map(|copy| copy.into_raw())
    }
};

/// Puts `_NSBlock` under `root`, and `NSBlock` under that. `NSBlock` gets counting methods of its
/// own, which hide any that Base adds, so a heap block stays on the fast path.
pub fn move_under(root: Class) -> Result<()> {
    static HAS_MOVED: AtomicBool = AtomicBool::new(false);
    let Some(common) = heap_class().superclass() else { refuse!("blocks have no classes") };
    if root.is_meta() || !root.is(ClassFlags::REGISTERED) || root.inherits_from(common) {
        refuse!("{root} cannot be the superclass of blocks");
    }
    if HAS_MOVED.swap(true, AcqRel) {
        refuse!("the classes of blocks already have their superclass");
    }
    DEFINITION.install();
    add_methods(common, &[COUNTING, COMPLIANT]);
    if let Some(class) = stack_class() {
        add_methods(class, &[ON_STACK]);
    }
    change::set_superclass(BLOCK_BASE.class(), root)?;
    change::set_superclass(common, BLOCK_BASE.class())?;
    Ok(())
}

/// Puts blocks under `root`, unless Base has. A block on the stack is still copied when it
/// is sent `retain`, but not by `objc_retain`, whose result ARC may ignore.
pub fn join_as_on_apple(root: Class) {
    if BLOCK_BASE.class().superclass().is_none() {
        move_under(root).or_record();
    }
    if let Some(class) = stack_class() {
        add_methods(class, &[COMPLIANT]);
    }
}

/// The types of the method that `imp_implementationWithBlock` would make of the block: `self` in
/// the block's place, and `_cmd` in that of its first argument.
pub fn method_types(block: Block) -> Option<Vec<u8>> {
    let signature = block.signature()?;
    let mut types = encoding::plain_method_types(signature.bytes()).into_owned();
    let [_, own, receiver, ..] = &encoding::split_method(&types)[..] else { return None };
    if encoding::parse_type(&types[receiver.clone()]).ok()?.0.kind != Kind::Object {
        return None;
    }
    types.splice(receiver.clone(), *b":");
    types.splice(own.clone(), *b"@");
    Some(types)
}
