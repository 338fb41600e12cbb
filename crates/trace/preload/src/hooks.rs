//! Puts the hooks on the selected methods, as they appear.
//!
//! With `--method`, the runtime does that by pattern. Otherwise each method gets hooks in the class
//! that defines it, which know its probe. The method is known to be there, so the runtime asks no
//! resolver and initializes no class.
//!
//! The after hook is installed first, so that no call on another thread is opened and never closed.

use std::ffi::{CStr, c_void};
use std::ptr;
use std::sync::atomic::Ordering::Relaxed;

use objrt_trace_session::{Escaped, Filter, Kind};

use crate::handlers::{self, Hooked, Watch};
use crate::probe::{CLASS_COUNT, Probe};
use crate::runtime::{self, *};
use crate::signals::Blocked;
use crate::startup::{Tracer, note_objective_c, tracer};
use crate::thread::SavedErrno;
use crate::{events, objects, replace, tables, zombies};

pub fn cover_all_classes(tracer: &'static Tracer) {
    // These come first, so that they enclose the hooks that trace.
    hook_patterns(tracer);
    // SAFETY: the callbacks have the types that the runtime expects.
    unsafe {
        objrt_onClassRegistered(class_registered, 0);
        objrt_onMethodAdded(method_added, 0);
    }
    runtime::classes().into_iter().for_each(|class| cover_class(tracer, class));
}

fn hook_patterns(tracer: &'static Tracer) {
    if !tracer.settings.traces_calls() {
        return;
    }
    for (index, rule) in tracer.selection.rules(Filter::Beneath).enumerate() {
        watch_matching(&rule.text, Watch::Above(index));
    }
    for (index, rule) in tracer.selection.rules(Filter::Method).enumerate() {
        watch_matching(&rule.text, Watch::Matching(index));
    }
}

fn watch_matching(pattern: &CStr, watch: Watch) {
    let context = ptr::from_ref(Box::leak(Box::new(watch))).expose_provenance();
    // SAFETY: each handler gets the context that it expects.
    unsafe {
        hook_matching(pattern, AFTER_OR_ON_UNWIND, handlers::after, 0);
        hook_matching(pattern, POSITION_BEFORE, handlers::before_matching, context);
    }
}

extern "C" fn class_registered(class: Class, _: usize) {
    let Some(tracer) = tracer().filter(|_| !zombies::is_zombie_class(class)) else { return };
    let _errno = SavedErrno::new();
    note_objective_c(tracer);
    CLASS_COUNT.fetch_add(1, Relaxed);
    objects::forget(class);
    cover_class(tracer, class);
    // SAFETY: the class is the runtime's.
    replace::follow(tracer, &[class, unsafe { object_getClass(class) }], None);
}

extern "C" fn method_added(class: Class, method: Method, _: usize) {
    let Some(tracer) = tracer().filter(|_| !zombies::is_zombie_class(class)) else { return };
    let _errno = SavedErrno::new();
    note_objective_c(tracer);
    cover_methods(tracer, class, || vec![method]);
    replace::follow(tracer, &[class], Some(method));
}

fn cover_class(tracer: &'static Tracer, class: Class) {
    // SAFETY: the class is the runtime's.
    for side in [class, unsafe { object_getClass(class) }] {
        cover_methods(tracer, side, || own_methods(side));
    }
}

fn cover_methods(tracer: &'static Tracer, class: Class, methods: impl FnOnce() -> Vec<Method>) {
    let Tracer { selection, settings, session } = tracer;
    let has_class = selection.has_class(class);
    if !settings.traces_calls() {
        return;
    }
    let by_pattern = selection.rules(Filter::Method).chain(selection.rules(Filter::Beneath));
    by_pattern
        .filter(|rule| !rule.has_matched.load(Relaxed))
        .for_each(|rule| drop(rule.methods_of(class)));
    for method in methods() {
        // SAFETY: the method is the runtime's.
        if selection.has_selector(unsafe { method_getName(method) }) && has_class {
            session.seen.selected_method.store(true, Relaxed);
            if !settings.has(Filter::Method) {
                install(tracer, class, method);
            }
        }
    }
}

fn install(tracer: &'static Tracer, class: Class, method: Method) {
    // SAFETY: the class and its method are the runtime's. Each handler gets the context that it
    // expects, and `release` alone frees the box.
    unsafe {
        let selector = method_getName(method);
        let key = (class, selector_name(selector).as_ptr().addr());
        if !tables::lock().hooked.insert(key) {
            return;
        }
        let probe = Probe::of(&Blocked::new(), class, selector);
        let hooked = Box::into_raw(Box::new(Hooked { probe, key })).cast();
        let mut error = HookError { code: 0, message: [0; 252] };
        let mut hook = |position, handler, context, release| {
            let options = position | OPTION_IGNORE_HIERARCHY;
            aspect_hookClass(class, selector, options, handler, context, release, &mut error) != 0
        };
        if selector_name(selector) == b"dealloc" {
            if hook(POSITION_BEFORE, handlers::before_dealloc, hooked, Some(release)) {
                return;
            }
            release(hooked);
        } else if !hook(AFTER_OR_ON_UNWIND, handlers::after, hooked, Some(release)) {
            release(hooked);
        } else if hook(
            POSITION_BEFORE,
            handlers::before,
            ptr::from_ref(probe).cast_mut().cast(),
            None,
        ) {
            return;
        }
        if error.code != ERROR_BLACKLISTED {
            let reason = Escaped(bytes(error.message.as_ptr())).to_string();
            events::report(tracer, Kind::Refused, probe.name, &reason);
        } else if tracer.settings.has(Filter::Selector) {
            events::report(tracer, Kind::Blacklisted, probe.name, "");
        }
    }
}

/// The hook's class has been disposed of, and another may get its address.
///
/// # Safety
/// `context` must be a [`Hooked`] that `install` boxed, and must not be used again.
unsafe extern "C" fn release(context: *mut c_void) {
    // SAFETY: `install` made the box.
    let hooked = unsafe { Box::from_raw(context.cast::<Hooked>()) };
    tables::lock().hooked.remove(&hooked.key);
}
