//! Finding classes, and hearing of new ones.

use std::ffi::{c_char, c_int, c_uint, c_void};

use crate::capi::convert::*;
use crate::capi::*;
use crate::compat::gcc::class_names::find_or_ask;
use crate::loader::{ClassFilter, Image, apple};
use crate::model::observer::{self, Callback};
use crate::model::registry;
use crate::sys::{Error, OrRecord, fatal, record_lazily, refusal};

/// Asked for a class that is not registered. It stores one and returns YES, or calls the hook that
/// it replaced. If it looks the same name up, it is not asked again.
pub type objc_hook_getClass =
    Option<unsafe extern "C-unwind" fn(name: *const c_char, outClass: *mut Class) -> BOOL>;

fn no_such_class(name: Text) -> Error {
    if registry::is_under_construction(name) {
        return refusal!(
            "there is no class named {name} yet: it is not registered; call objc_registerClassPair"
        );
    }
    refusal!("there is no class named {name}")
}

fn find_by(name: CText, search: impl Fn(Text) -> Class) -> Class {
    let name = given(name, "class name").or_record()?;
    let class = search(name);
    if class.is_none() {
        record_lazily(no_such_class, name);
    }
    class
}

/// The registered class of this name, or Nil.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_getClass(name: CText) -> Class {
    find_by(name, find_or_ask)
}

/// The registered class of this name, or Nil. Unlike `objc_getClass`, it does not ask the handler
/// of `objc_setGetUnknownClassHandler`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_lookUpClass(name: CText) -> Class {
    find_by(name, registry::look_up)
}

/// The class of this name; or else the address that it will have if an image for Apple's ABI defines
/// it, and which must not be used until then.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_getFutureClass(name: CText) -> Class {
    answer(|| Ok(Some(apple::future_class(given(name, "class name")?))))
}

/// The metaclass of the class of this name, or Nil.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_getMetaClass(name: CText) -> Class {
    Some(find_by(name, find_or_ask)?.current_metaclass())
}

/// Like `objc_getClass`, but reports a missing class and aborts.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_getRequiredClass(name: CText) -> Class {
    name.map(|name| find_or_ask(name).unwrap_or_else(|| fatal(no_such_class(name))))
}

/// Stores up to `bufferCount` registered classes, and returns how many there are.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_getClassList(buffer: *mut Class, bufferCount: c_int) -> c_int {
    let classes = registry::all();
    let room = if buffer.is_null() { 0 } else { usize::try_from(bufferCount).unwrap_or(0) };
    for (index, &class) in classes.iter().take(room).enumerate() {
        // SAFETY: the index is below `bufferCount`, the length of the C caller's buffer.
        unsafe { buffer.add(index).write(Some(class)) };
    }
    classes.len() as c_int
}

/// Every registered class, in a list that ends in Nil. Release it with `free`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_copyClassList(outCount: Option<&mut c_uint>) -> *mut Class {
    copy_handles(Some(registry::all()), outCount)
}

/// Calls `callback` once, with no lock held, with what `objc_copyClassList` gives. A class that
/// another thread disposes of meanwhile can be used until it returns.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_withClassList(
    callback: Option<
        unsafe extern "C-unwind" fn(classes: *const Class, count: c_uint, context: *mut c_void),
    >,
    context: *mut c_void,
) -> BOOL {
    succeeds(|| {
        let callback = given(callback, "callback")?;
        // SAFETY: the C caller gives the callback with its context. A class is a `Class` that is not Nil.
        crate::change::with_all_classes(|all| unsafe {
            callback(all.as_ptr().cast(), all.len() as c_uint, context)
        });
        Ok(())
    })
}

/// Calls a block of type `void (^)(Class, BOOL *stop)` for each class of an image that has the
/// prefix, conforms to the protocol and is a subclass of the class; NULL for any of those three
/// lets every class pass. `image` is a handle from `dlopen`, the address of an ELF header,
/// `OBJC_DYNAMIC_CLASSES`, or NULL for the caller's own image.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_enumerateClasses(
    image: *const c_void,
    namePrefix: CText,
    conformingTo: ProtocolRef,
    subclassing: Class,
    block: ClassEnumerator,
) {
    crate::arch::with_return_address!(enumerate_classes, 5)
}

extern "C-unwind" fn enumerate_classes(
    image: *const c_void,
    prefix: CText,
    protocol: ProtocolRef,
    superclass: Class,
    block: BlockId,
    caller: *const c_void,
) {
    answer(|| {
        let block = given(block, "block")?;
        let filter = ClassFilter { prefix, protocol, superclass };
        filter.enumerate(Image::from_handle(image, caller), block);
        Ok(())
    })
}

/// Installs a hook for classes that are not found. `*outOldValue` gets the hook to chain to, before
/// the new one can run.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_setHook_getClass(
    newValue: objc_hook_getClass,
    mut outOldValue: Option<&mut objc_hook_getClass>,
) {
    answer(|| {
        registry::set_lookup_hook(given(newValue, "hook")?, |old| {
            give(outOldValue.as_deref_mut(), Some(old))
        });
        Ok(())
    })
}

/// Calls `callback` for each class that is registered or loaded from now on, with no lock held and
/// before the class's `+load`. It cannot be removed.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_onClassRegistered(
    callback: Option<unsafe extern "C-unwind" fn(cls: Class, context: *mut c_void)>,
    context: *mut c_void,
) -> BOOL {
    succeeds(|| {
        observer::add(Callback::Class(given(callback, "callback")?), context);
        Ok(())
    })
}

/// Calls `callback`, with no lock held, for each method that a registered class or metaclass gains
/// from now on, by a category or by a call. It cannot be removed.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_onMethodAdded(
    callback: Option<unsafe extern "C-unwind" fn(cls: Class, method: Method, context: *mut c_void)>,
    context: *mut c_void,
) -> BOOL {
    succeeds(|| {
        observer::add(Callback::Method(given(callback, "callback")?), context);
        Ok(())
    })
}

/// From now on, calls `callback` as each object is born (`from` is Nil), is given another class, or
/// has died (`to` is Nil). That covers blocks and a Foundation's objects. The callback must send no
/// message. It returns Nil, or for a death a class: the dead object then gets that class and its
/// memory is never freed, unless a Foundation frees it. There can be one callback at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_watchObjects(
    callback: Option<
        unsafe extern "C-unwind" fn(obj: id, from: Class, to: Class, context: *mut c_void) -> Class,
    >,
    context: *mut c_void,
) -> BOOL {
    // SAFETY: the C caller gives the callback and its context for good.
    succeeds(|| unsafe { crate::memory::watch::start(given(callback, "callback")?, context) })
}

/// Ends the calls that `objrt_watchObjects` asked for. One that another thread has begun may still
/// come.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn objrt_stopWatchingObjects() {
    crate::memory::watch::stop();
}
