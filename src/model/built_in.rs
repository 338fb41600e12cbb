//! The records of the runtime's own classes. Each is declared beside the code that makes its
//! instances, and `root` gives it a superclass and methods as the runtime starts.

use std::ffi::CStr;

use crate::abi::{Class, ClassFlags, ClassInfo, Text, WholeClass};

/// Its address is that of the class.
#[repr(C)]
pub struct BuiltInClass {
    class: WholeClass,
    metaclass: WholeClass,
}

impl BuiltInClass {
    pub const METACLASS_OFFSET: usize = std::mem::offset_of!(BuiltInClass, metaclass);

    /// # Safety
    /// This must be the value of the static `own`.
    pub const unsafe fn new(
        own: &'static BuiltInClass,
        name: &'static CStr,
        instance_size: usize,
        flags: ClassFlags,
    ) -> BuiltInClass {
        let (name, common) = (Text::new(name), ClassFlags::BUILT_IN.union(ClassFlags::REGISTERED));
        let info = ClassInfo::new(name, instance_size);
        let meta_info = ClassInfo::new(name, size_of::<WholeClass>());
        let meta_flags = common.union(ClassFlags::META);
        // SAFETY: each is put in that field of the static.
        unsafe {
            BuiltInClass {
                class: WholeClass::new(&raw const own.class, info, common.union(flags)),
                metaclass: WholeClass::new(&raw const own.metaclass, meta_info, meta_flags),
            }
        }
    }

    #[inline]
    pub fn class(&'static self) -> Class {
        Class(&self.class.record)
    }

    pub fn metaclass(&'static self) -> Class {
        Class(&self.metaclass.record)
    }
}

/// Declares a [`BuiltInClass`] from its name, the size of its instances, and its flags.
///
/// With `exported`, code for Apple's ABI and gnustep-2.x can link to the class. The symbols are
/// weak, so a program that defines the class itself gets its own. They are aliases, which the
/// assembler can make only in the module that has the static.
macro_rules! built_in_class {
    ($static:ident, $name:literal, $size:expr $(, $flag:ident)*) => {
        pub static $static: $crate::model::BuiltInClass = {
            let name = match std::ffi::CStr::from_bytes_with_nul(concat!($name, "\0").as_bytes()) {
                Ok(name) => name,
                Err(_) => panic!("a name holds no zero"),
            };
            let size = $size;
            let flags = $crate::abi::ClassFlags::empty()$(.union($crate::abi::ClassFlags::$flag))*;
            // SAFETY: it is the value of this very static.
            unsafe { $crate::model::BuiltInClass::new(&$static, name, size, flags) }
        };
    };
    ($static:ident, exported $name:literal, $($rest:tt)+) => {
        $crate::model::built_in_class!($static, $name, $($rest)+);
        std::arch::global_asm!(
            concat!(".weak \"._OBJC_CLASS_", $name, "\", \"._OBJC_REF_CLASS_", $name, "\""),
            concat!(".set \"._OBJC_CLASS_", $name, "\", {class}"),
            concat!(".weak \"OBJC_CLASS_$_", $name, "\", \"OBJC_METACLASS_$_", $name, "\""),
            concat!(".set \"OBJC_CLASS_$_", $name, "\", {class}"),
            concat!(".set \"OBJC_METACLASS_$_", $name, "\", {class} + {metaclass}"),
            concat!(".size \"OBJC_METACLASS_$_", $name, "\", {metaclass}"),
            ".pushsection .data",
            ".p2align 3",
            concat!(".type \"._OBJC_REF_CLASS_", $name, "\", STT_OBJECT"),
            concat!(".size \"._OBJC_REF_CLASS_", $name, "\", 8"),
            concat!("\"._OBJC_REF_CLASS_", $name, "\": .quad {class}"),
            ".popsection",
            class = sym $static,
            metaclass = const $crate::model::BuiltInClass::METACLASS_OFFSET,
        );
    };
}

pub(crate) use built_in_class;
