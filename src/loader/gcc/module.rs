//! `__objc_exec_class`. Whatever names a class that has not arrived waits for it, and no `+load`
//! runs while a class lacks its superclass. The program's code runs with no lock held.

use std::ffi::CStr;
use std::sync::atomic::Ordering::Relaxed;
use std::{mem, ptr};

use super::records::{self, Category, Compiled, Module, Statics, Symbols};
use super::{classes, members, protocol};
use crate::abi::{Class, ClassFlags, Text};
use crate::loader::{image, register};
use crate::memory::FoundationPools;
use crate::model::observer;
use crate::selector::known;
use crate::sys::{HASHER, Lock, Map, Result, refuse};
use crate::{exception, root, seam};

enum Waiter {
    Subclass(Class),
    Category(&'static Category),
    Statics(&'static Statics),
}

/// A class that has been linked, or a category that has found its class.
type Arrival = (Class, Option<&'static Category>);

struct Loader {
    modules: Vec<&'static Symbols>,
    waiting: Map<&'static CStr, Vec<Waiter>>,
    unlinked_classes: usize,
    awaiting_load: Vec<Arrival>,
}

static LOADER: Lock<Loader> = Lock::new(Loader {
    modules: Vec::new(),
    waiting: Map::with_hasher(HASHER),
    unlinked_classes: 0,
    awaiting_load: Vec::new(),
});

pub(super) fn all() -> Vec<&'static Symbols> {
    LOADER.lock().modules.clone()
}

/// # Safety
/// `module` must be the compiler's, and must not have been loaded.
pub unsafe fn load(module: &Module) -> Result<()> {
    seam::start();
    if (module.version, module.size) != (records::VERSION, size_of::<Module>()) {
        refuse!("a module has version {} of GCC's ABI, not {}", module.version, records::VERSION);
    }
    let Some(symbols) = module.symbols else { return Ok(()) };
    image::keep_loaded(ptr::from_ref(module).cast());
    // SAFETY: the caller's promise.
    unsafe { symbols.register_selectors() };
    let arrivals = LOADER.lock().add(symbols);
    for &(class, category) in &arrivals {
        match category {
            Some(category) => members::attach(class, category),
            None => observer::class_registered(class),
        }
    }
    let ready = LOADER.lock().ready_for_load(arrivals);
    ready.iter().copied().for_each(send_load);
    for (class, category) in ready {
        let category = category.map_or(ptr::null(), |category| ptr::from_ref(category).cast());
        // SAFETY: the program sets it while no other thread is loading.
        if let Some(callback) = unsafe { seam::_objc_load_callback } {
            // SAFETY: the program installed it to be called like this.
            unsafe { callback(Some(class), category) };
        }
    }
    Ok(())
}

impl Loader {
    fn add(&mut self, symbols: &'static Symbols) -> Vec<Arrival> {
        if self.modules.is_empty() {
            root::gcc::install();
            exception::enable();
        }
        self.modules.push(symbols);
        let mut arrivals = Vec::new();
        for statics in symbols.statics() {
            self.await_class(statics.class_name, Waiter::Statics(statics), &mut arrivals);
        }
        for category in symbols.categories() {
            records::protocols(category.protocols).for_each(protocol::load);
            self.await_class(category.class_name, Waiter::Category(category), &mut arrivals);
        }
        for class in symbols.classes() {
            records::protocols(Compiled(class).protocols()).for_each(protocol::load);
            self.unlinked_classes += 1;
            // SAFETY: the class is new.
            match unsafe { Compiled(class).superclass_name() } {
                Some(name) => self.await_class(name, Waiter::Subclass(class), &mut arrivals),
                None => self.link(class, None, &mut arrivals),
            }
        }
        arrivals
    }

    fn await_class(&mut self, name: Text, waiter: Waiter, arrivals: &mut Vec<Arrival>) {
        match classes::bindable(name) {
            Some(class) => self.bind(waiter, class, arrivals),
            None => self.waiting.entry(name.as_c_str()).or_default().push(waiter),
        }
    }

    fn bind(&mut self, waiter: Waiter, class: Class, arrivals: &mut Vec<Arrival>) {
        match waiter {
            Waiter::Subclass(subclass) => self.link(subclass, Some(class), arrivals),
            Waiter::Category(category) => arrivals.push((class, Some(category))),
            Waiter::Statics(statics) if class == root::gcc::PROTOCOL.class() => {
                for instance in statics.instances() {
                    // SAFETY: the instances of that class are protocols.
                    protocol::load(unsafe { &*instance.cast() });
                }
            }
            // SAFETY: the first word of a static instance is left for this.
            Waiter::Statics(statics) => statics.instances().for_each(|isa| unsafe { *isa = class }),
        }
    }

    fn link(&mut self, class: Class, superclass: Option<Class>, arrivals: &mut Vec<Arrival>) {
        let metaclass = class.metaclass();
        register::take_over(class, ClassFlags::GCC | ClassFlags::REGISTERED);
        // A root class need not declare its `isa`, but its instances have one.
        class.0.instance_size.fetch_max(size_of::<Class>(), Relaxed);
        class.link(metaclass, superclass);
        self.unlinked_classes -= 1;
        if !register::take_name(class) {
            return;
        }
        recognize_foundation(class);
        arrivals.push((class, None));
        for waiter in self.waiting.remove(class.name.as_c_str()).unwrap_or_default() {
            self.bind(waiter, class, arrivals);
        }
    }

    /// A class comes before its categories, and both before its subclasses.
    fn ready_for_load(&mut self, arrivals: Vec<Arrival>) -> Vec<Arrival> {
        self.awaiting_load.extend(arrivals);
        if self.unlinked_classes > 0 {
            return Vec::new();
        }
        let mut ready = mem::take(&mut self.awaiting_load);
        ready.sort_by_cached_key(|(class, _)| class.ancestry().count());
        ready
    }
}

/// The classes of GNUstep Base that bear on the life of objects.
fn recognize_foundation(class: Class) {
    let mut class_methods = Compiled(class.metaclass()).methods();
    match class.name.bytes() {
        b"NSAutoreleasePool" if class_methods.any(|m| m.name.bytes() == b"addObject:") => {
            FoundationPools::adopt(class)
        }
        b"NSZombie" if class.superclass().is_none() => class.set(ClassFlags::ZOMBIE),
        _ => {}
    }
}

fn send_load((class, category): Arrival) {
    let is_load = |method: &&records::Method| method.name == known::LOAD.name();
    let method = match category {
        Some(category) => category.methods(true).find(is_load),
        None => Compiled(class.metaclass()).methods().find(is_load),
    };
    if let Some(method) = method {
        register::call_load(class, method.imp);
    }
}
