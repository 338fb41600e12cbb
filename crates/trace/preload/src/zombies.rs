//! `--zombies`: a freed object keeps its memory, and gets a class whose every method stops the program.

use std::ffi::{CStr, c_char};
use std::process;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use objrt_trace_session::{Escaped, Kind};

use crate::backtrace::Backtrace;
use crate::runtime::*;
use crate::startup::{Tracer, tracer};
use crate::{events, tables};

unsafe extern "C" {
    fn objc_allocateClassPair(superclass: Class, name: *const c_char, extra_bytes: usize) -> Class;
    fn objc_registerClassPair(class: Class);
    fn class_addMethod(
        class: Class,
        selector: Selector,
        imp: *const (),
        types: *const c_char,
    ) -> u8;
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Death {
    class: Vec<u8>,
    place: Backtrace,
}

static CLASS: AtomicUsize = AtomicUsize::new(0);

/// For the class and its metaclass alike.
pub fn is_zombie_class(class: Class) -> bool {
    let zombie = CLASS.load(Relaxed);
    // SAFETY: the class is never disposed of.
    zombie != 0 && (class == zombie || class == unsafe { object_getClass(zombie) })
}

/// The runtime counts references itself unless a class has these.
const COUNTING: [&CStr; 4] = [c"retain", c"release", c"autorelease", c"dealloc"];

pub fn make_class() {
    extern "C" fn resolve(class: Class, _: Selector, selector: Selector) -> u8 {
        // SAFETY: the function never returns, so it suits any method. The metaclass is asked too, about
        // the messages that the runtime may send to any class.
        unsafe {
            if class_isMetaClass(class) != 0 {
                0
            } else {
                class_addMethod(class, selector, report as *const (), c"".as_ptr())
            }
        }
    }
    // SAFETY: each function has its method's type, or never returns.
    unsafe {
        let class = objc_allocateClassPair(0, c"ObjrtZombie".as_ptr(), 0);
        CLASS.store(class, Relaxed);
        COUNTING.iter().for_each(|name| _ = resolve(class, 0, sel_registerName(name.as_ptr())));
        let resolver = sel_registerName(c"resolveInstanceMethod:".as_ptr());
        class_addMethod(object_getClass(class), resolver, resolve as *const (), c"c@::".as_ptr());
        objc_registerClassPair(class);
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
        }
    }
}

/// Gives the class for the dead object, or zero to let it go.
pub fn keep(tracer: &Tracer, object: Object, class: Class) -> Class {
    if class == 0 || !tracer.selection.has_class(class) {
        return 0;
    }
    let death = Death { class: class_name(class), place: Backtrace::capture() };
    let tables = &mut *tables::lock();
    let death = tables.deaths.get(&death).copied().unwrap_or_else(|| Box::leak(Box::new(death)));
    tables.deaths.insert(death);
    tables.zombies.insert(object, death);
    CLASS.load(Relaxed)
}

/// A method that returns its result in memory may have the address for that first.
extern "C" fn report(first: usize, second: usize, third: usize) -> ! {
    let find = |(object, selector)| Some((object, selector, *tables::lock().zombies.get(&object)?));
    let found = [(first, second), (second, third)].into_iter().find_map(find);
    if let Some((tracer, (object, selector, death))) = tracer().zip(found) {
        let (class, selector) = (Escaped(&death.class), Escaped(selector_name(selector)));
        let (sent, freed) = (Backtrace::capture().lines(), death.place.lines());
        let text = format!(
            "-[{class} {selector}] is sent to the freed object {object:#x}\n{sent}which was freed\n{freed}"
        );
        tracer.session.seen.fault.store(true, Relaxed);
        events::report(tracer, Kind::Report, b"", &text);
    }
    process::abort()
}
