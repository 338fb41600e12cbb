//! Puts the hooks on the selected methods, as they appear.
//!
//! With `--method`, the runtime does that by pattern. Otherwise each method gets a hook in the class
//! that defines it, which knows its probe. The method is known to be there, so the runtime asks no
//! resolver and initializes no class.

use std::ffi::{CString, c_void};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use objrt_trace_session::{Escaped, Filter, Kind};

use crate::probe::Probe;
use crate::runtime::{self, *};
use crate::startup::{Tracer, note_objective_c, tracer};
use crate::thread::SavedErrno;
use crate::{call, events, objects, replace, tables, zombies};

/// A handler's context.
pub struct Hook {
    pub probe: Probe,
    key: (Class, usize),
}

/// Rises with each new class, which may have the address of an old one.
pub static CLASS_COUNT: AtomicUsize = AtomicUsize::new(0);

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
    // SAFETY: each handler gets the context that it expects.
    unsafe {
        for rule in tracer.selection.rules(Filter::Beneath) {
            hook_matching(&rule.text, AROUND_ANY, call::beneath, 0);
        }
        for (index, rule) in tracer.selection.rules(Filter::Method).enumerate() {
            hook_matching(&rule.text, AROUND_ANY, call::around_matching, 0);
            if rule.pattern.matches(0, sel_registerName(c"dealloc".as_ptr())) {
                let class = rule.text.as_bytes().split(|&byte| byte == b' ').next();
                let text = CString::new([class.unwrap_or_default(), b" dealloc]"].concat())
                    .unwrap_or_default();
                hook_matching(&text, POSITION_BEFORE, call::before_matching, index);
            }
        }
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
    // SAFETY: the class and its method are the runtime's. `release` alone frees the context.
    unsafe {
        let selector = method_getName(method);
        let key = (class, selector_name(selector).as_ptr().addr());
        if !tables::lock().hooked.insert(key) {
            return;
        }
        let probe = Probe::of(tracer, class, selector);
        let (options, handler): (_, Handler) = match selector_name(selector) {
            b"dealloc" => (POSITION_BEFORE, call::before),
            _ if method_getNumberOfArguments(method) > 2 => (AROUND_ANY, call::around),
            _ => (POSITION_INSTEAD, call::around),
        };
        let options = options | OPTION_IGNORE_HIERARCHY | OPTION_OUTSIDE_LOCKS;
        let context = Box::into_raw(Box::new(Hook { probe, key })).cast();
        let mut error = HookError { code: 0, message: [0; 252] };
        if aspect_hookClass(class, selector, options, handler, context, release, &mut error) == 0 {
            release(context);
            if error.code != ERROR_BLACKLISTED {
                let reason = Escaped(bytes(error.message.as_ptr())).to_string();
                events::report(tracer, Kind::Refused, probe.name, &reason);
            } else if tracer.settings.has(Filter::Selector) {
                events::report(tracer, Kind::Blacklisted, probe.name, "");
            }
        }
    }
}

/// The hook's class has been disposed of, and another may get its address.
///
/// # Safety
/// `context` must be a [`Hook`] that `install` boxed, and must not be used again.
unsafe extern "C" fn release(context: *mut c_void) {
    // SAFETY: `install` made the box.
    let hook = unsafe { Box::from_raw(context.cast::<Hook>()) };
    tables::lock().hooked.remove(&hook.key);
}
