//! Finds the method that holds an address.
//!
//! The unwind tables, which stripping leaves in place, lead from an address to the start of its
//! function. A map leads from there to the method. It is built by the first question, and again by
//! the first after a change, so a program that never asks pays nothing for it.

use std::mem::offset_of;

use super::unwinder::_Unwind_FindEnclosingFunction;
use crate::abi::{BlockLiteral, Class, ClassFlags, Imp};
use crate::model::{self, Guarded, Locked, Method, registry, revision};
use crate::sys::peek;
use crate::sys::{HASHER, Map, Set};
use crate::{arch, block};

/// By the address of their code. They may have been freed, unless `revision` says that nothing has
/// changed.
static METHODS: Guarded<Map<usize, Method>> = Guarded::new(Map::with_hasher(HASHER));

/// Shows `inspect` the method, under the runtime lock.
pub fn with_method_at<T>(address: usize, inspect: impl FnOnce(Method) -> T) -> Option<T> {
    // Before the runtime lock is taken, since the unwinder may need the dynamic linker's.
    let start = function_start(address);
    let lock = &mut model::lock();
    if revision::has_changed() {
        *METHODS.open(lock) = map_methods(lock);
    }
    let methods = METHODS.open(lock);
    // Code with no unwind table is known only by its first byte.
    methods.get(&address).or_else(|| methods.get(&start)).map(|&method| inspect(method))
}

/// Zero if there is none.
fn function_start(address: usize) -> usize {
    // The unwinder expects a return address, and so looks one byte before what it is given.
    match _Unwind_FindEnclosingFunction(address.wrapping_add(1)) {
        // A function's last call, if it never returns, leaves an address in the gap after it.
        0 => _Unwind_FindEnclosingFunction(address),
        start => start,
    }
}

fn map_methods(lock: &mut Locked) -> Map<usize, Method> {
    revision::watch();
    let mut methods = Vec::new();
    for class in all_classes(lock) {
        methods.extend(class.data(lock).methods.oldest_first());
    }
    // Of the methods that share code, the first to claim it is the likeliest to be the one that it
    // was written for. So swizzling renames nothing, and the code that it displaced keeps its name.
    let first = methods.iter().map(|&method| (method.first_imp(), method));
    let present = methods.iter().map(|&method| (method.imp(), method));
    let mut map = Map::with_capacity_and_hasher(methods.len(), HASHER);
    for (imp, method) in first.chain(present) {
        if !map.contains_key(&(imp as usize)) {
            map.insert(imp as usize, method);
            if let Some(function) = block_function(imp) {
                map.entry(function).or_insert(method);
            }
        }
    }
    // These run for any selector.
    for forward in [arch::_objc_msgForward as Imp, arch::_objc_msgForward_stret] {
        map.remove(&(forward as usize));
    }
    map
}

/// Classes and metaclasses, with those that no name leads to. Compiled ones come first, then
/// those nearest to a root, and the rest is by name so that every run gives the same order.
fn all_classes(lock: &mut Locked) -> Vec<Class> {
    let named = registry::all();
    // A class is in its superclass's list only once it has its data.
    for side in named.iter().flat_map(|&class| [class, class.metaclass()]) {
        side.data(lock);
    }
    // No name leads to a built-in root that the program's own class hides.
    let roots: Set<_> = named.iter().filter_map(|class| class.ancestry().last()).collect();
    let mut classes: Vec<_> = roots.into_iter().flat_map(|root| root.subtree(lock)).collect();
    classes.retain(|class| !class.is(ClassFlags::HIDDEN));
    classes.sort_by_cached_key(|class| {
        let is_made_at_run_time = !class.is(ClassFlags::COMPILED);
        (is_made_at_run_time, class.ancestry().count(), class.name.bytes().to_owned())
    });
    classes
}

/// The code of the block that an IMP was made from. Another thread may be freeing the block.
fn block_function(imp: Imp) -> Option<usize> {
    peek::word(block::imp::address_of_block(imp)? + offset_of!(BlockLiteral, invoke))
}
