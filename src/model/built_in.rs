//! The records of the runtime's own classes. Each is declared beside the code that makes its
//! instances, and `root` gives it a superclass and methods as the runtime starts.

use std::ffi::CStr;

use crate::abi::{Class, ClassFlags, ClassRecord, Text};

/// Its address is that of the class.
#[repr(C)]
pub struct BuiltInClass {
    class: ClassRecord,
    metaclass: ClassRecord,
}

impl BuiltInClass {
    pub const fn new(name: &'static CStr, instance_size: usize, flags: ClassFlags) -> BuiltInClass {
        let (name, common) = (Text::new(name), ClassFlags::BUILT_IN.union(ClassFlags::REGISTERED));
        let meta_flags = common.union(ClassFlags::META);
        BuiltInClass {
            class: ClassRecord::new(name, common.union(flags), instance_size),
            metaclass: ClassRecord::new(name, meta_flags, size_of::<ClassRecord>()),
        }
    }

    #[inline]
    pub fn class(&'static self) -> Class {
        Class(&self.class)
    }

    pub fn metaclass(&'static self) -> Class {
        Class(&self.metaclass)
    }
}

/// Declares a [`BuiltInClass`] from its name, the size of its instances, and its flags.
///
/// With `exported`, compiled code can link to the class. The symbols are weak, so a program that
/// defines the class itself gets its own. They are aliases, which the assembler can make only in
/// the module that has the static.
macro_rules! built_in_class {
    ($static:ident, $name:literal, $size:expr $(, $flag:ident)*) => {
        pub static $static: $crate::model::BuiltInClass = $crate::model::BuiltInClass::new(
            match std::ffi::CStr::from_bytes_with_nul(concat!($name, "\0").as_bytes()) {
                Ok(name) => name,
                Err(_) => panic!("a name holds no zero"),
            },
            $size,
            $crate::abi::ClassFlags::empty()$(.union($crate::abi::ClassFlags::$flag))*,
        );
    };
    ($static:ident, exported $name:literal, $($rest:tt)+) => {
        $crate::model::built_in_class!($static, $name, $($rest)+);
        std::arch::global_asm!(
            concat!(".weak \"._OBJC_CLASS_", $name, "\", \"._OBJC_REF_CLASS_", $name, "\""),
            concat!(".set \"._OBJC_CLASS_", $name, "\", {class}"),
            ".pushsection .data",
            ".p2align 3",
            concat!(".type \"._OBJC_REF_CLASS_", $name, "\", STT_OBJECT"),
            concat!(".size \"._OBJC_REF_CLASS_", $name, "\", 8"),
            concat!("\"._OBJC_REF_CLASS_", $name, "\": .quad {class}"),
            ".popsection",
            class = sym $static,
        );
    };
}

pub(crate) use built_in_class;
