//! `--zombies`: a freed object keeps its memory, and gets a class whose every method stops the program.

use std::ffi::{CStr, c_void};
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::{mem, process, ptr};

use objrt_trace_session::{Escaped, Kind};

use crate::backtrace::Backtrace;
use crate::runtime::*;
use crate::startup::{Tracer, tracer};
use crate::thread::untraced;
use crate::{events, tables};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Death {
    class: Vec<u8>,
    place: Backtrace,
}

static CLASS: OnceLock<Class> = OnceLock::new();

/// For the class and its metaclass alike.
pub fn is_zombie_class(class: Class) -> bool {
    CLASS.get().is_some_and(|&zombie| class == zombie || class == zombie.metaclass())
}

/// The runtime counts references itself unless a class has these.
const COUNTING: [&CStr; 4] = [c"retain", c"release", c"autorelease", c"dealloc"];

/// # Safety
/// The code must be a function that suits the method.
unsafe fn add_method(class: Class, selector: Sel, code: *const (), types: &CStr) -> BOOL {
    // SAFETY: the code is such a function, and the types are a C string.
    unsafe {
        let imp = mem::transmute::<*const (), IMP>(code);
        class_addMethod(Some(class), Some(selector), imp, types.as_ptr())
    }
}

pub fn make_class() {
    // The metaclass is asked too, about the messages that the runtime may send to any class.
    extern "C" fn resolve(class: Class, _: Sel, selector: Sel) -> BOOL {
        if class.is_metaclass() {
            return 0;
        }
        // SAFETY: the function never returns, so it suits any method.
        unsafe { add_method(class, selector, report as _, c"") }
    }
    // SAFETY: the name is a C string, and `resolve` has its method's types.
    unsafe {
        let Some(class) = objc_allocateClassPair(None, c"ObjrtZombie".as_ptr(), 0) else { return };
        _ = CLASS.set(class);
        let resolver = Sel::named(c"resolveInstanceMethod:");
        COUNTING.iter().for_each(|name| _ = resolve(class, resolver, Sel::named(name)));
        add_method(class.metaclass(), resolver, resolve as _, c"c@::");
        objc_registerClassPair(Some(class));
    }
}

/// GNUstep Base as GCC builds it frees its objects itself, unless it is told to keep them. It reads
/// this as its first class is initialized.
pub fn ask_foundation_to_keep_memory() {
    // SAFETY: the names are C strings. Libraries are being loaded, which as a rule is before threads.
    unsafe {
        if !libc::dlsym(libc::RTLD_DEFAULT, c"__objc_class_name_NSZombie".as_ptr()).is_null() {
            libc::setenv(c"NSZombieEnabled".as_ptr(), c"YES".as_ptr(), 1);
            libc::unsetenv(c"NSDeallocateZombies".as_ptr());
            hook_matching(
                c"+[NSObject initialize]",
                AspectPositionAfter,
                drop_foundations_table,
                0,
            );
        }
    }
}

/// Base 1.28 to 1.31 lists its dead under a lock that a forked child may find held for ever. It
/// does without the list after `+_atExit`, which frees that and nothing else.
unsafe extern "C-unwind" fn drop_foundations_table(info: Info, _: *mut c_void) {
    let Some(root) = Class::named(c"NSObject") else { return };
    // SAFETY: the handler is running, and the method takes nothing. Its result is not used.
    unsafe {
        if aspect_getInstance(info) == Some(root.id())
            && class_getClassMethod(Some(root), Some(Sel::named(c"_atExit"))).is_some()
        {
            untraced(|| send::<()>(Some(root.id()), c"_atExit", ptr::null()));
        }
    }
}

/// Gives the class for the dead object, or nothing to let it go.
pub fn keep(tracer: &Tracer, object: Id, class: Class) -> Option<Class> {
    if !tracer.selection.has_class(class) {
        return None;
    }
    let death = Death { class: class.name().to_bytes().into(), place: Backtrace::capture() };
    let tables = &mut *tables::lock();
    let death = tables.deaths.get(&death).copied().unwrap_or_else(|| Box::leak(Box::new(death)));
    tables.deaths.insert(death);
    tables.zombies.insert(object, death);
    CLASS.get().copied()
}

/// A method that returns its result in memory may have the address for that first.
extern "C" fn report(first: usize, second: usize, third: usize) -> ! {
    let find = |(object, selector)| {
        Some((object, selector, *tables::lock().zombies.get(&Id::at(object)?)?))
    };
    let found = [(first, second), (second, third)].into_iter().find_map(find);
    if let Some((tracer, (object, selector, death))) = tracer().zip(found)
    // SAFETY: a method's selector follows its receiver.
    && let Some(selector) = unsafe { Sel::at(selector) }
    {
        let (class, selector) = (Escaped(&death.class), Escaped(selector.name().to_bytes()));
        let (sent, freed) = (Backtrace::capture().lines(), death.place.lines());
        let text = format!(
            "-[{class} {selector}] is sent to the freed object {object:#x}\n{sent}which was freed\n{freed}"
        );
        tracer.session.seen.fault.store(true, Relaxed);
        events::report(tracer, Kind::Report, b"", &text);
    }
    process::abort()
}
