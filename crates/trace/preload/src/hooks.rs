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
use crate::runtime::*;
use crate::signals::Blocked;
use crate::startup::{Tracer, note_objective_c};
use crate::thread::SavedErrno;
use crate::{events, lifetime, objects, replace, tables, zombies};

pub fn watch_classes() {
    // SAFETY: the callbacks use no context, and this library is never unloaded.
    unsafe {
        objrt_onClassRegistered(Some(class_registered), ptr::null_mut());
        objrt_onMethodAdded(Some(method_added), ptr::null_mut());
    }
}

pub fn cover_all_classes(tracer: &'static Tracer) {
    // These come first, so that they enclose the hooks that trace.
    hook_patterns(tracer);
    Class::with_all(|all| all.iter().for_each(|&class| cover_class(tracer, class)));
}

/// The newest goes first, so that no call is opened and never closed.
pub fn remove_all() {
    loop {
        let Some(token) = tables::lock().tokens.pop() else { return };
        // SAFETY: any token may be given, also that of a hook which has gone with its class.
        unsafe { aspect_remove(token, ptr::null_mut()) };
    }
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
        hook_matching(pattern, AspectPositionBefore, handlers::before_matching, context);
    }
}

extern "C-unwind" fn class_registered(class: Option<Class>, _: *mut c_void) {
    let class = class.filter(|&it| !zombies::is_zombie_class(it));
    let (Some(visit), Some(class)) = (lifetime::visit(), class) else { return };
    let (tracer, _errno) = (visit.0, SavedErrno::new());
    note_objective_c(tracer);
    CLASS_COUNT.fetch_add(1, Relaxed);
    objects::forget(class);
    cover_class(tracer, class);
    replace::follow(tracer, &[class, class.metaclass()], None);
}

extern "C-unwind" fn method_added(class: Option<Class>, method: Option<Method>, _: *mut c_void) {
    let class = class.filter(|&it| !zombies::is_zombie_class(it));
    let (Some(visit), Some(class), Some(method)) = (lifetime::visit(), class, method) else {
        return;
    };
    let (tracer, _errno) = (visit.0, SavedErrno::new());
    note_objective_c(tracer);
    cover_methods(tracer, class, || vec![method]);
    replace::follow(tracer, &[class], Some(method));
}

fn cover_class(tracer: &'static Tracer, class: Class) {
    for side in [class, class.metaclass()] {
        cover_methods(tracer, side, || side.own_methods());
    }
}

fn cover_methods(tracer: &'static Tracer, class: Class, methods: impl FnOnce() -> Vec<Method>) {
    let Tracer { selection, settings, session, .. } = tracer;
    let has_class = selection.has_class(class);
    if !settings.traces_calls() {
        return;
    }
    let by_pattern = selection.rules(Filter::Method).chain(selection.rules(Filter::Beneath));
    by_pattern
        .filter(|rule| !rule.has_matched.load(Relaxed))
        .for_each(|rule| drop(rule.methods_of(class)));
    for method in methods() {
        if selection.has_selector(method.selector()) && has_class {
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
        let selector = method.selector();
        let key = (class, selector.name().as_ptr().addr(), ptr::from_ref(tracer).addr());
        if !tables::lock_for_calls(&Blocked::new()).hooked.insert(key) {
            return;
        }
        let probe = Probe::of(&Blocked::new(), class, selector);
        let hooked = Box::into_raw(Box::new(Hooked { probe, key })).cast();
        let mut error = aspect_error_t { code: 0, message: [0; _] };
        let mut hook = |position, handler: Handler, context, release: Release| {
            let options = position | AspectOptionIgnoreHierarchy;
            let (class, selector, handler) = (Some(class), Some(selector), Some(handler));
            add_hook(|| {
                aspect_hookClass(
                    class,
                    selector,
                    options,
                    handler,
                    context,
                    Some(release),
                    &mut error,
                )
            })
        };
        if selector.name() == c"dealloc" {
            if hook(AspectPositionBefore, handlers::before_dealloc, hooked, release) {
                return;
            }
            forget(hooked);
        } else if !hook(AFTER_OR_ON_UNWIND, handlers::after, hooked, release) {
            forget(hooked);
        } else if hook(
            AspectPositionBefore,
            handlers::before,
            ptr::from_ref(probe).cast_mut().cast(),
            lifetime::release_hook,
        ) {
            return;
        }
        if error.code != AspectErrorSelectorBlacklisted {
            let reason = Escaped(bytes(error.message.as_ptr())).to_string();
            events::report(tracer, Kind::Refused, probe.name, &reason);
        } else if tracer.settings.has(Filter::Selector) {
            events::report(tracer, Kind::Blacklisted, probe.name, "");
        }
    }
}

type Release = unsafe extern "C-unwind" fn(*mut c_void);

/// The tracer has left, or the hook's class has been disposed of and another may get its address.
///
/// # Safety
/// `context` must be a [`Hooked`] that `install` boxed, and must not be used again.
unsafe extern "C-unwind" fn release(context: *mut c_void) {
    // SAFETY: the caller gives the box up.
    unsafe { forget(context) };
    lifetime::release_hook(context);
}

/// # Safety
/// `context` must be a [`Hooked`] that `install` boxed, and must not be used again.
unsafe fn forget(context: *mut c_void) {
    // SAFETY: `install` made the box.
    let hooked = unsafe { Box::from_raw(context.cast::<Hooked>()) };
    // The last call to leave a removed hook releases it, and may be a signal handler's.
    tables::lock_for_calls(&Blocked::new()).hooked.remove(&hooked.key);
}
