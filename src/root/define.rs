//! How a built-in class is written down. A method's type encoding follows from its Rust types.

use std::ffi::{CStr, CString, c_void};
use std::fmt::Write;
use std::{mem, ptr};

use crate::abi::{Bool, Class, ClassFlags, ClassRecord, Imp, Object, Sel, Text};
use crate::block::Block;
use crate::model::{Ivar, Locked, Members, MethodKind, MethodSpec, Ownership, Protocol, registry};
use crate::selector::Selector;

/// A type that crosses the boundary of a built-in method.
pub trait Encode {
    const CODE: &'static str;
}

macro_rules! encode {
    ($($type:ty => $code:literal,)+) => { $(impl Encode for $type { const CODE: &'static str = $code; })+ };
}

encode! {
    () => "v",
    Bool => "c",
    isize => "q",
    usize => "Q",
    u32 => "I",
    Option<Object> => "@",
    Option<Protocol> => "@",
    Option<Block> => "@?",
    Option<Class> => "#",
    Option<Sel> => ":",
    Option<Text> => "r*",
    Option<Imp> => "^?",
    *mut c_void => "^v",
    *mut Option<Object> => "^@",
}

pub struct BuiltInMethod {
    pub name: &'static CStr,
    /// The result's, then those of the arguments after `_cmd`. Each argument is a word.
    pub codes: &'static [&'static str],
    pub imp: *const (),
}

// SAFETY: the pointer is to code.
unsafe impl Sync for BuiltInMethod {}

impl BuiltInMethod {
    pub fn spec(&self, lock: &mut Locked) -> MethodSpec {
        let mut types = format!("{}{}@0:8", self.codes[0], 8 + 8 * self.codes.len());
        for (index, code) in self.codes.iter().enumerate().skip(1) {
            let _ = write!(types, "{code}{}", 8 + 8 * index);
        }
        MethodSpec {
            selector: Selector::intern_static(Text::new(self.name)),
            types: lock.intern(&CString::new(types).unwrap_or_default()),
            // SAFETY: `methods!` made the pointer from a function.
            imp: unsafe { mem::transmute::<*const (), Imp>(self.imp) },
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
            extern "C-unwind" fn imp($this: $crate::abi::Object, _: usize $(, $argument: $type)*) -> Returned $body
            $crate::root::define::BuiltInMethod {
                name: $name,
                codes: &[
                    <Returned as $crate::root::define::Encode>::CODE
                    $(, <$type as $crate::root::define::Encode>::CODE)*
                ],
                imp: imp as *const (),
            }
        }),*]
    };
}

pub type Methods = &'static [BuiltInMethod];

pub struct Definition {
    pub name: &'static CStr,
    pub superclass: Option<&'static BuiltIn>,
    pub instance_size: usize,
    pub flags: ClassFlags,
    /// Where two tables have a method of one name, the first counts.
    pub instance_methods: &'static [Methods],
    pub class_methods: &'static [Methods],
    pub protocols: &'static [&'static CStr],
}

impl Definition {
    /// A subclass of `NSObject` that adds nothing.
    pub const DEFAULT: Definition = Definition {
        name: c"",
        superclass: Some(&super::NS_OBJECT),
        instance_size: size_of::<Class>(),
        flags: ClassFlags::empty(),
        instance_methods: &[],
        class_methods: &[],
        protocols: &[],
    };

    const fn record(&'static self, flags: ClassFlags, size: usize) -> ClassRecord {
        let flags = flags.union(ClassFlags::BUILT_IN).union(ClassFlags::REGISTERED);
        let mut record = ClassRecord::new(Text::new(self.name), flags, size);
        record.compiled_methods = ptr::from_ref(self).cast();
        record
    }
}

#[repr(C)]
pub struct BuiltIn {
    class: ClassRecord,
    metaclass: ClassRecord,
    definition: &'static Definition,
}

impl BuiltIn {
    pub const fn new(definition: &'static Definition) -> BuiltIn {
        BuiltIn {
            class: definition.record(definition.flags, definition.instance_size),
            metaclass: definition.record(ClassFlags::META, size_of::<ClassRecord>()),
            definition,
        }
    }

    #[inline]
    pub fn class(&'static self) -> Class {
        Class(&self.class)
    }

    pub fn install(&'static self) {
        self.install_as(self.class());
    }

    /// Installs the class with its record at an address that compilers have chosen.
    ///
    /// # Safety
    /// `place` must be static, unused and large enough.
    pub unsafe fn install_at(&'static self, place: *mut ClassRecord) {
        let definition = self.definition;
        // SAFETY: the caller's promise.
        self.install_as(unsafe {
            place.write(definition.record(definition.flags, definition.instance_size));
            Class(&*place)
        });
    }

    fn install_as(&'static self, class: Class) {
        class.link(Class(&self.metaclass), self.definition.superclass.map(BuiltIn::class));
        // These are the first classes, and their names differ.
        let _ = registry::take_name(class, |_| false);
    }
}

/// Defines a built-in class. With `exported`, code compiled by clang can link to it; the symbols are
/// weak aliases, so a program that defines the class itself gets its own, and the runtime keeps this.
macro_rules! built_in {
    ($(#[$doc:meta])* $static:ident $(exported as $symbol:literal)? { $($field:ident: $value:expr,)+ }) => {
        $(#[$doc])*
        pub static $static: $crate::root::define::BuiltIn = {
            #[allow(clippy::needless_update)]
            static DEFINITION: $crate::root::define::Definition = $crate::root::define::Definition {
                $($field: $value,)+
                ..$crate::root::define::Definition::DEFAULT
            };
            $crate::root::define::BuiltIn::new(&DEFINITION)
        };
        $(std::arch::global_asm!(
            concat!(".weak \"._OBJC_CLASS_", $symbol, "\", \"._OBJC_REF_CLASS_", $symbol, "\""),
            concat!(".set \"._OBJC_CLASS_", $symbol, "\", {class}"),
            ".pushsection .data.rel.ro, \"aw\"",
            ".p2align 3",
            concat!(".type \"._OBJC_REF_CLASS_", $symbol, "\", STT_OBJECT"),
            concat!(".size \"._OBJC_REF_CLASS_", $symbol, "\", 8"),
            concat!("\"._OBJC_REF_CLASS_", $symbol, "\": .quad {class}"),
            ".popsection",
            class = sym $static,
        );)?
    };
}

pub fn built_in_members(lock: &mut Locked, class: Class) -> Members {
    // SAFETY: `Definition::record` put it there.
    let definition = unsafe { &*class.compiled_methods.cast::<Definition>() };
    let tables =
        if class.is_meta() { definition.class_methods } else { definition.instance_methods };
    let mut members = Members::default();
    for method in tables.iter().copied().flatten() {
        let spec = method.spec(lock);
        if members.methods.iter().all(|earlier| earlier.selector != spec.selector) {
            members.methods.push(spec);
        }
    }
    if !class.is_meta() {
        let find = |name| Protocol::find_locked(lock, Text::new(name));
        members.protocols.extend(definition.protocols.iter().copied().filter_map(find));
        if definition.superclass.is_none() {
            let (name, types) = (c"isa".into(), Text::new(c"#"));
            members.ivars.push(Ivar { name, types, offset: 0, ownership: Ownership::Unretained });
        }
    }
    members
}
