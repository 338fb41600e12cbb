//! How a built-in class is written down. A method's type encoding follows from its Rust types.

use std::ffi::{CStr, CString, c_void};
use std::fmt::Write;
use std::sync::atomic::Ordering::Relaxed;
use std::{mem, ptr};

use crate::abi::{Bool, Class, ClassFlags, ClassRecord, Imp, Object, Sel, Text};
use crate::block::Block;
use crate::change;
use crate::model::{
    self, BuiltInClass, Ivar, Locked, Members, MethodKind, MethodSpec, Ownership, Protocol,
    registry,
};
use crate::selector::Selector;

/// A type that crosses the boundary of a built-in method.
pub trait Encode {
    const CODE: &'static str;
}

macro_rules! encode {
    ($($type:ty => $code:literal,)+) => { $(impl Encode for $type { const CODE: &'static str = $code; })+ };
}

/// The result of a method that is declared `oneway void`.
#[repr(transparent)]
pub struct Oneway;

/// An `NSZone *`. Zones are ignored.
#[repr(transparent)]
pub struct Zone(*mut c_void);

impl Zone {
    pub const DEFAULT: Zone = Zone(ptr::null_mut());
}

// A block is declared as `id`.
encode! {
    () => "v",
    Oneway => "Vv",
    Zone => "^{_NSZone=}",
    Bool => "c",
    u8 => "C",
    isize => "q",
    usize => "Q",
    i32 => "i",
    u32 => "I",
    Option<Object> => "@",
    Option<Protocol> => "@",
    Option<Block> => "@",
    Option<Class> => "#",
    Option<Sel> => ":",
    Option<Text> => "r*",
    Option<Imp> => "^?",
    *mut c_void => "^v",
    *mut Option<Object> => "^@",
}

pub struct BuiltInMethod {
    pub name: &'static CStr,
    /// The result's, then those of the arguments after `_cmd`.
    pub codes: &'static [&'static str],
    pub imp: *const (),
}

// SAFETY: the pointer is to code, which never changes.
unsafe impl Sync for BuiltInMethod {}

impl BuiltInMethod {
    pub fn imp(&self) -> Imp {
        // SAFETY: `methods!` made the pointer from a function.
        unsafe { mem::transmute::<*const (), Imp>(self.imp) }
    }

    pub fn spec(&self, lock: &mut Locked) -> MethodSpec {
        // A compiler counts a narrower argument as an `int`.
        let size = |code: &&str| if matches!(*code, "c" | "C" | "i" | "I") { 4 } else { 8 };
        let arguments = &self.codes[1..];
        let mut offset = 16;
        let mut types =
            format!("{}{}@0:8", self.codes[0], offset + arguments.iter().map(size).sum::<usize>());
        for code in arguments {
            let _ = write!(types, "{code}{offset}");
            offset += size(code);
        }
        MethodSpec {
            selector: Selector::named(self.name),
            types: lock.intern(&CString::new(types).unwrap_or_default()),
            imp: self.imp(),
            kind: MethodKind::Default,
        }
    }
}

/// A table of methods, each written `fn c"selector"(receiver, argument: Type) -> Type { ... }`.
macro_rules! methods {
    ($(fn $name:literal($this:pat $(, $argument:tt: $type:ty)*) $(-> $result:ty)? $body:block)*) => {
        &[$({
            #[allow(unused_parens)]
            type Returned = ($($result)?);
            #[allow(improper_ctypes_definitions, reason = "`Oneway` is returned as `()` is")]
            extern "C-unwind" fn imp($this: $crate::abi::Object, _: usize $(, $argument: $type)*) -> Returned $body
            $crate::root::BuiltInMethod {
                name: $name,
                codes: &[
                    <Returned as $crate::root::Encode>::CODE
                    $(, <$type as $crate::root::Encode>::CODE)*
                ],
                imp: imp as *const (),
            }
        }),*]
    };
}

pub(crate) use methods;

pub type Methods = &'static [BuiltInMethod];

/// Adds the methods as a category would. Where two tables have a method of one name, the first counts.
pub fn add_methods(class: Class, tables: &[Methods]) {
    change::attach_category(class, |lock| Members {
        methods: tables.iter().copied().flatten().map(|method| method.spec(lock)).collect(),
        ..Members::default()
    });
}

/// Adds those that the class does not have itself. Comes before it has been sent a message.
pub fn add_missing_methods(class: Class, table: Methods) {
    let lock = &mut model::lock();
    let mut methods: Vec<_> = table.iter().map(|method| method.spec(lock)).collect();
    methods.retain(|spec| class.data(lock).methods.find(spec.selector).is_none());
    class.add_members(lock, Members { methods, ..Members::default() });
}

/// What `root` gives a built-in class: its place in the tree, its methods and its protocols.
pub struct Definition {
    pub class: &'static BuiltInClass,
    pub superclass: Option<&'static BuiltInClass>,
    /// Where two tables have a method of one name, the first counts.
    pub instance_methods: &'static [Methods],
    pub class_methods: &'static [Methods],
    pub protocols: &'static [&'static CStr],
}

impl Definition {
    /// A subclass of `NSObject` that adds nothing.
    pub const fn of(class: &'static BuiltInClass) -> Definition {
        let superclass = Some(&super::NS_OBJECT);
        Definition { class, superclass, instance_methods: &[], class_methods: &[], protocols: &[] }
    }

    /// Comes after the superclass has been installed.
    pub fn install(&'static self) {
        self.install_as(self.class.class());
    }

    /// Installs the class with its record at an address that compilers have chosen.
    ///
    /// # Safety
    /// `place` must be static, unused and large enough.
    pub unsafe fn install_at(&'static self, place: *mut ClassRecord) {
        let model = self.class.class();
        // SAFETY: the place is free for a record. It lasts for ever, as the model's info does.
        self.install_as(unsafe {
            place.write(ClassRecord::new(&**model.0, model.flags()));
            Class(&*place)
        });
    }

    fn install_as(&'static self, class: Class) {
        let metaclass = self.class.metaclass();
        for side in [class, metaclass] {
            side.compiled_extra.store(ptr::from_ref(self).cast_mut().cast(), Relaxed);
        }
        class.link(metaclass, self.superclass.map(BuiltInClass::class));
        registry::add_built_in(class);
    }
}

pub fn built_in_members(lock: &mut Locked, class: Class) -> Members {
    assert!(class.is(ClassFlags::BUILT_IN));
    // SAFETY: `install_as` stored the definition of every built-in class.
    let definition = unsafe { &*class.compiled_extra.load(Relaxed).cast::<Definition>() };
    let tables =
        if class.is_meta() { definition.class_methods } else { definition.instance_methods };
    let mut members = Members::default();
    for method in tables.iter().copied().flatten() {
        let spec = method.spec(lock);
        if members.methods.iter().all(|earlier| earlier.selector != spec.selector) {
            members.methods.push(spec);
        }
    }
    let find = |name| Protocol::find_locked(lock, Text::new(name));
    members.protocols.extend(definition.protocols.iter().copied().filter_map(find));
    if !class.is_meta() && definition.superclass.is_none() {
        let (name, types) = (c"isa".into(), Text::new(c"#"));
        members.ivars.push(Ivar { name, types, offset: 0, ownership: Ownership::Unretained });
    }
    members
}
