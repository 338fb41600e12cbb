//! `__objc_exec_class`. Whatever names a class that has not arrived waits for it, and no `+load`
//! runs while a class lacks its superclass. The program's code runs with no lock held.

use std::ffi::c_void;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::Relaxed;
use std::{mem, ptr};

use super::records::{self, Category, Compiled, Module, Statics, Symbols};
use super::{classes, members, protocol};
use crate::abi::{Class, ClassFlags, Text};
use crate::exception;
use crate::loader::{ClassLoaded, image, load_callback, register};
use crate::model::{self, observer, registry, typing};
use crate::selector::known;
use crate::sys::{HASHER, Lock, Map, OrRecord, Result, refuse};

enum Waiter {
    Subclass(Class),
    Category(&'static Category),
    Statics(&'static Statics),
}

/// A class that has been linked, or a category that has found its class.
type Arrival = (Class, Option<&'static Category>);

struct Loader {
    modules: Vec<&'static Symbols>,
    waiting: Map<Text, Vec<Waiter>>,
    unlinked_classes: usize,
    awaiting_load: Vec<Arrival>,
}

static LOADER: Lock<Loader> = Lock::new(Loader {
    modules: Vec::new(),
    waiting: Map::with_hasher(HASHER),
    unlinked_classes: 0,
    awaiting_load: Vec::new(),
});

/// Takes the place of a module's version, so that a second call does nothing.
const LOADED: usize = usize::MAX;

/// An address in the last image that asked for the built-in classes.
static BUILT_IN_USER: AtomicPtr<c_void> = AtomicPtr::new(ptr::null_mut());

pub fn all() -> Vec<&'static Symbols> {
    LOADER.lock().modules.clone()
}

/// # Safety
/// `module` must be the compiler's.
pub unsafe fn load(module: &Module, class_loaded: ClassLoaded) -> Result<()> {
    match (module.version.get(), module.size == size_of::<Module>()) {
        (records::VERSION, true) => {}
        (LOADED, _) => return Ok(()),
        (9 | 10, _) => refuse!(
            "{} was compiled with -fobjc-runtime=gnustep-1.x, an ABI that objrt lacks: compile it \
             and its GNUstep Base with -fobjc-runtime=gnustep-2.2",
            image::describe(ptr::from_ref(module).cast())
        ),
        (other, _) => {
            refuse!("a module has version {other} of GCC's ABI, not {}", records::VERSION)
        }
    }
    let Some(symbols) = module.symbols else { return Ok(()) };
    module.version.set(LOADED);
    let address = ptr::from_ref(module).cast();
    image::pin(address);
    // SAFETY: the module has not been loaded, so its code has not run.
    unsafe { symbols.register_selectors() };
    exception::enable();
    let arrivals = LOADER.lock().add(symbols);
    typing::note(&mut model::lock(), symbols.typings());
    admit(address, arrivals, class_loaded);
    // Link-time optimization can make a module come after its image has asked.
    let user = BUILT_IN_USER.load(Relaxed);
    if !user.is_null() && image::path(user) == image::path(address) {
        use_built_in_classes(user, class_loaded);
    }
    Ok(())
}

/// Gives the built-in classes to whatever still waits for their names. The image that holds
/// `address` asks for this once its modules are loaded, and with them its own classes.
pub fn use_built_in_classes(address: *const c_void, class_loaded: ClassLoaded) {
    BUILT_IN_USER.store(address.cast_mut(), Relaxed);
    let awaited: Vec<Text> = LOADER.lock().waiting.keys().copied().collect();
    let mut arrivals = Vec::new();
    for class in awaited.into_iter().filter_map(classes::lasting_substitute) {
        LOADER.lock().bind_waiters(class, &mut arrivals);
    }
    admit(address, arrivals, class_loaded);
}

/// Attaches the categories, announces the classes, and sends each `+load` that is due.
fn admit(address: *const c_void, arrivals: Vec<Arrival>, class_loaded: ClassLoaded) {
    for &(class, category) in &arrivals {
        match category {
            Some(category) => members::attach(class, category),
            None => {
                class_loaded(class);
                observer::class_registered(class);
            }
        }
    }
    image::announce(address);
    let ready = LOADER.lock().ready_for_load(arrivals);
    ready.iter().copied().for_each(send_load);
    for (class, category) in ready {
        let category = category.map_or(ptr::null(), |category| ptr::from_ref(category).cast());
        load_callback::announce(class, category);
    }
}

impl Loader {
    fn add(&mut self, symbols: &'static Symbols) -> Vec<Arrival> {
        self.modules.push(symbols);
        let mut arrivals = Vec::new();
        for statics in symbols.statics() {
            self.await_class(statics.class_name, Waiter::Statics(statics), &mut arrivals);
        }
        for category in symbols.categories() {
            records::protocols(category.protocols).for_each(protocol::load);
            self.await_class(category.class_name, Waiter::Category(category), &mut arrivals);
        }
        for compiled in symbols.take_over_classes() {
            records::protocols(compiled.protocols()).for_each(protocol::load);
            self.unlinked_classes += 1;
            let class = compiled.class();
            // SAFETY: the class is new.
            match unsafe { compiled.superclass_name() } {
                Some(name) => self.await_class(name, Waiter::Subclass(class), &mut arrivals),
                None => self.link(class, None, &mut arrivals),
            }
        }
        arrivals
    }

    fn await_class(&mut self, name: Text, waiter: Waiter, arrivals: &mut Vec<Arrival>) {
        match classes::bindable(name) {
            Some(class) => self.bind(waiter, class, arrivals),
            None => self.waiting.entry(name).or_default().push(waiter),
        }
    }

    fn bind(&mut self, waiter: Waiter, class: Class, arrivals: &mut Vec<Arrival>) {
        match waiter {
            Waiter::Subclass(subclass) => self.link(subclass, Some(class), arrivals),
            Waiter::Category(category) => arrivals.push((class, Some(category))),
            Waiter::Statics(statics) if class == classes::PROTOCOL.class() => {
                for instance in statics.instances() {
                    // SAFETY: the instances of that class are protocols.
                    protocol::load(unsafe { &*instance.cast() });
                }
            }
            Waiter::Statics(statics) => {
                let class = classes::of_literals(class);
                // SAFETY: the first word of a static instance is left for this.
                statics.instances().for_each(|isa| unsafe { *isa = class });
            }
        }
    }

    fn link(&mut self, class: Class, superclass: Option<Class>, arrivals: &mut Vec<Arrival>) {
        let metaclass = class.metaclass();
        // A root class need not declare its `isa`, but its instances have one.
        class.0.instance_size.fetch_max(size_of::<Class>(), Relaxed);
        if let Some(superclass) = superclass {
            classes::check_room(class, superclass);
        }
        class.link(metaclass, superclass);
        metaclass.set(ClassFlags::REGISTERED);
        class.set(ClassFlags::REGISTERED);
        self.unlinked_classes -= 1;
        // GCC's runtime keeps the first class of a name in silence, and some programs rely on it.
        if registry::reserve_name(class).or_record().is_some() {
            arrivals.push((class, None));
            self.bind_waiters(class, arrivals);
        }
    }

    fn bind_waiters(&mut self, class: Class, arrivals: &mut Vec<Arrival>) {
        for waiter in self.waiting.remove(&class.name).unwrap_or_default() {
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

fn send_load((class, category): Arrival) {
    let is_load = |method: &&records::Method| method.name == known::LOAD.name();
    let method = match category {
        Some(category) => category.methods(true).find(is_load),
        None => Compiled::of(class.metaclass()).and_then(|it| it.methods().find(is_load)),
    };
    if let Some(method) = method {
        register::call_load(class, method.imp);
    }
}
