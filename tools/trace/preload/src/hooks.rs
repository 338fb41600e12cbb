//! Puts one hook on each selected method, in the class that defines it, as methods appear.
//!
//! The method is known to be there, so the runtime asks no resolver and initializes no class.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use objrt_trace_session::{Escaped, Kind};

use crate::runtime::{self, *};
use crate::startup::Tracer;
use crate::thread::SavedErrno;
use crate::{call, events};

/// A traced method. Classes that come and go under one name share theirs.
#[derive(Clone, Copy)]
pub struct Probe {
    pub tracer: &'static Tracer,
    /// Probes are numbered from zero.
    pub index: usize,
    /// `-[Class selector]`.
    pub name: &'static [u8],
}

/// A handler's context.
pub struct Hook {
    pub probe: Probe,
    key: Key,
}

/// A class, and the address of a selector's name.
type Key = (Class, usize);

struct Registry {
    probes: BTreeMap<&'static [u8], Probe>,
    /// A category can give a class a second method of one name.
    hooked: BTreeSet<Key>,
}

/// Never held during a call to the runtime.
static REGISTRY: Mutex<Registry> =
    Mutex::new(Registry { probes: BTreeMap::new(), hooked: BTreeSet::new() });

fn registry() -> MutexGuard<'static, Registry> {
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn cover_all_classes(tracer: &'static Tracer) {
    thread_local!(static FORKING: Cell<Option<MutexGuard<'static, Registry>>> = const { Cell::new(None) });
    extern "C" fn before_fork() {
        let _ = FORKING.try_with(|held| held.set(Some(registry())));
    }
    extern "C" fn after_fork() {
        let _ = FORKING.try_with(Cell::take);
    }
    let context = ptr::from_ref(tracer).expose_provenance();
    // SAFETY: the callbacks expect this context, and the classes are the runtime's.
    unsafe {
        libc::pthread_atfork(Some(before_fork), Some(after_fork), Some(after_fork));
        objrt_onClassRegistered(class_registered, context);
        objrt_onMethodAdded(method_added, context);
        runtime::classes().into_iter().for_each(|class| cover_class(tracer, class));
    }
}

/// Gives a callback the tracer, and records that the program uses Objective-C.
///
/// # Safety
/// `context` must be the exposed address of the tracer.
unsafe fn notified(context: usize) -> &'static Tracer {
    // SAFETY: the context is the tracer.
    let tracer: &Tracer = unsafe { &*ptr::with_exposed_provenance(context) };
    tracer.session.seen.objective_c.store(true, Relaxed);
    tracer
}

/// # Safety
/// `class` must be a registered class, and `context` the exposed address of the tracer.
unsafe extern "C" fn class_registered(class: Class, context: usize) {
    let _errno = SavedErrno::new();
    // SAFETY: the runtime passes a class and our context.
    unsafe { cover_class(notified(context), class) }
}

/// # Safety
/// `method` must be one of `class`'s, and `context` the exposed address of the tracer.
unsafe extern "C" fn method_added(class: Class, method: Method, context: usize) {
    let _errno = SavedErrno::new();
    // SAFETY: the runtime passes a class, its method and our context.
    unsafe { cover_methods(notified(context), class, &[method]) }
}

/// # Safety
/// `class` must be a registered class.
unsafe fn cover_class(tracer: &'static Tracer, class: Class) {
    // SAFETY: the caller passes a class.
    unsafe {
        for side in [class, object_getClass(class)] {
            cover_methods(tracer, side, &list(|count| class_copyMethodList(side, count)));
        }
    }
}

/// # Safety
/// `class` must be a class or a metaclass, and `methods` must be its own.
unsafe fn cover_methods(tracer: &'static Tracer, class: Class, methods: &[Method]) {
    let Tracer { selection, settings, session } = tracer;
    // SAFETY: the caller passes a class and its methods.
    unsafe {
        let has_class = selection.has_class(class);
        for &method in methods {
            if selection.has_selector(method_getName(method)) && has_class {
                session.seen.selected_method.store(true, Relaxed);
                if settings.counts || settings.sends_events {
                    install(tracer, class, method);
                }
            }
        }
    }
}

/// Gives nothing if the method has its hook already.
fn reserve_probe(tracer: &'static Tracer, key: Key, name: Vec<u8>) -> Option<Probe> {
    let Registry { probes, hooked } = &mut *registry();
    hooked.insert(key).then(|| {
        probes.get(name.as_slice()).copied().unwrap_or_else(|| {
            let probe = Probe { tracer, index: probes.len(), name: name.leak() };
            *probes.entry(probe.name).or_insert(probe)
        })
    })
}

/// # Safety
/// `class` must be a class or a metaclass, and `method` one of its own.
unsafe fn install(tracer: &'static Tracer, class: Class, method: Method) {
    // SAFETY: the caller passes a class and its method. `release` alone frees the context.
    unsafe {
        let selector = method_getName(method);
        let selector_name = bytes(sel_getName(selector));
        let sign = if class_isMetaClass(class) != 0 { b"+[" } else { b"-[" };
        let name = [sign, bytes(class_getName(class)), b" ", selector_name, b"]"].concat();
        let key = (class, selector_name.as_ptr().addr());
        let Some(probe) = reserve_probe(tracer, key, name) else { return };

        let (options, handler): (_, Handler) = match selector_name {
            b"dealloc" => (POSITION_BEFORE, call::before),
            // Encodings do not record `...`, so any method that has an argument may have more.
            _ if method_getNumberOfArguments(method) > 2 => {
                (POSITION_INSTEAD | OPTION_VARIADIC, call::around)
            }
            _ => (POSITION_INSTEAD, call::around),
        };
        let options = options | OPTION_IGNORE_HIERARCHY;
        let context = Box::into_raw(Box::new(Hook { probe, key })).cast();
        let mut error = HookError { code: 0, message: [0; 252] };
        if aspect_hookClass(class, selector, options, handler, context, release, &mut error) == 0 {
            release(context);
            if error.code != ERROR_BLACKLISTED {
                let reason = Escaped(bytes(error.message.as_ptr())).to_string();
                events::report(&probe, Kind::Refused, &reason);
            } else if tracer.selection.names_selectors() {
                events::report(&probe, Kind::Blacklisted, "");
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
    registry().hooked.remove(&hook.key);
}
