//! The uses of a weak variable against the last release of its object.

use std::alloc::{self, Layout};

use super::spawn;
use crate::foundation::MOVES_WEAK_VARIABLES;
use crate::memory::weak::Weak;
use crate::memory::{Instance, release};

fn variable() -> &'static Weak {
    // SAFETY: a variable is one word, and freed memory is kept until the execution ends.
    unsafe {
        let word = alloc::alloc(Layout::new::<Weak>()).cast::<usize>();
        word.write(0);
        &*word.cast()
    }
}

/// The object is freed once, by the other thread or by `work`, which says if it did.
fn against_last_release(work: impl FnOnce(&'static Weak) -> bool + 'static) {
    let (object, weak) = (Instance::create(), variable());
    weak.init(Some(object));
    let other = spawn(move || work(weak));
    assert_eq!(Instance::of(object).ivar.get(), 0);
    assert_ne!(release(object), other());
}

pub fn loading() {
    against_last_release(|weak| {
        weak.load_retained().is_some_and(|object| {
            assert_eq!(Instance::of(object).ivar.get(), 0, "loaded while dying");
            release(object)
        })
    });
}

pub fn destroying() {
    against_last_release(|weak| {
        weak.store(None);
        // SAFETY: `variable` allocated it so.
        unsafe { alloc::dealloc(std::ptr::from_ref(weak) as *mut u8, Layout::new::<Weak>()) };
        false
    });
}

/// The threads of `destroying` change places, so that the death often finds no referrer left.
pub fn destroying_first() {
    let (object, weak) = (Instance::create(), variable());
    weak.init(Some(object));
    let other = spawn(move || release(object));
    weak.clear();
    assert!(other());
}

pub fn copying() {
    let copy = variable();
    against_last_release(move |weak| {
        copy.init_from(weak);
        false
    });
    assert!(copy.load_retained().is_none());
}

pub fn moving() {
    let moved = variable();
    against_last_release(move |weak| {
        moved.take_from(weak);
        // SAFETY: `variable` allocated it so.
        unsafe { alloc::dealloc(std::ptr::from_ref(weak) as *mut u8, Layout::new::<Weak>()) };
        false
    });
    assert!(moved.load_retained().is_none());
}

fn with_movable_variables(work: impl FnOnce()) {
    MOVES_WEAK_VARIABLES.set(true);
    work();
    MOVES_WEAK_VARIABLES.set(false);
}

pub fn loading_movable() {
    with_movable_variables(loading);
}

pub fn copying_movable() {
    with_movable_variables(copying);
}

/// The original is in the ordinary form, and its copy is movable.
pub fn copying_as_a_foundation_loads() {
    let copy = variable();
    against_last_release(move |weak| {
        with_movable_variables(|| copy.init_from(weak));
        false
    });
    assert!(copy.load_retained().is_none());
}
