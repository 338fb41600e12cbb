//! The classes of blocks. A literal names its class by the address of an exported array, so the
//! records are built in those arrays, wherever the dynamic linker has put them.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::atomic::Ordering::Relaxed;

use super::define::Methods;
use crate::abi::{BlockLiteral, Class, ClassFlags, ClassRecord, Id, Object};
use crate::block::{Block, IS_SHADOWED};
use crate::seam::{_NSConcreteGlobalBlock, _NSConcreteMallocBlock, _NSConcreteStackBlock};
use crate::sys::OrRecord;

built_in!(NS_BLOCK {
    name: c"NSBlock",
    instance_size: size_of::<BlockLiteral>(),
    instance_methods: &[METHODS],
    protocols: &[c"NSCopying"],
});

built_in!(STACK_BLOCK {
    name: c"__NSStackBlock__",
    superclass: Some(&NS_BLOCK),
    instance_size: size_of::<BlockLiteral>(),
    flags: ClassFlags::IMMORTAL,
});

built_in!(GLOBAL_BLOCK {
    name: c"__NSGlobalBlock__",
    superclass: Some(&NS_BLOCK),
    instance_size: size_of::<BlockLiteral>(),
    flags: ClassFlags::IMMORTAL,
});

built_in!(HEAP_BLOCK {
    name: c"__NSMallocBlock__",
    superclass: Some(&NS_BLOCK),
    instance_size: size_of::<BlockLiteral>(),
});

fn block(this: Object) -> Block {
    // SAFETY: the instances of these classes are blocks.
    unsafe { Block::new(this) }
}

fn copy(this: Object) -> Id {
    block(this).copy().or_record().map(|copy| copy.into_raw())
}

static METHODS: Methods = methods! {
    fn c"copy"(this) -> Id { copy(this) }
    fn c"copyWithZone:"(this, _: *mut c_void) -> Id { copy(this) }
    fn c"dealloc"(this) { block(this).deallocate() }
    fn c"invoke"(this) {
        // SAFETY: the caller vouches that the block takes no arguments.
        unsafe { std::mem::transmute::<crate::abi::Imp, extern "C-unwind" fn(Object)>(block(this).invoke())(this) }
    }
};

#[inline]
pub fn heap_block_class() -> Class {
    // SAFETY: `install` built the record there.
    Class(unsafe { &*(&raw const _NSConcreteMallocBlock).cast() })
}

/// GNUstep Base defines one of the symbols too, as a single word, and its copy may win.
fn is_too_small(place: *mut ClassRecord) -> bool {
    const RTLD_DL_SYMENT: libc::c_int = 1;
    let (mut image, mut symbol) = (MaybeUninit::uninit(), ptr::null_mut::<libc::Elf64_Sym>());
    // SAFETY: the call fills in both, and the symbol is followed only if it found one.
    unsafe {
        libc::dladdr1(place.cast(), image.as_mut_ptr(), (&raw mut symbol).cast(), RTLD_DL_SYMENT);
        symbol.as_ref().is_some_and(|symbol| symbol.st_size < size_of::<ClassRecord>() as u64)
    }
}

pub fn install() {
    let (stack, global) = (&raw mut _NSConcreteStackBlock, &raw mut _NSConcreteGlobalBlock);
    // SAFETY: the arrays are there for this, and have room unless shown otherwise.
    unsafe {
        HEAP_BLOCK.install_at((&raw mut _NSConcreteMallocBlock).cast());
        for (class, place) in [(&STACK_BLOCK, stack.cast()), (&GLOBAL_BLOCK, global.cast())] {
            if is_too_small(place) {
                IS_SHADOWED.store(true, Relaxed);
            } else {
                class.install_at(place);
            }
        }
    }
}
