//! Plays the part of libobjc2: the services that only it has.

pub mod blocks;
pub mod private_class;
pub mod slots;
pub mod variables;
pub mod view;

use std::ffi::c_int;

use super::clang_base;
use crate::abi::Class;
use crate::model::Protocol;

/// What `class_conformsToProtocol` says. libobjc2 searches superclasses too, and clang's Base counts
/// on that.
pub fn conforms(class: Class, protocol: Protocol) -> bool {
    class.conforms_to(protocol)
        || clang_base::is_loaded() && class.ancestry().skip(1).any(|it| it.conforms_to(protocol))
}

/// The `OBJC_CAP_` numbers of what objrt has: exceptions, `@synchronized`, properties and their
/// introspection, optional protocol members, non-fragile ivars; one model for C++ and Objective-C
/// exceptions, aliases, ARC; associations, small objects, methods of one object, and pool counts.
pub fn has_capability(number: c_int) -> bool {
    matches!(number, 0..=5 | 9..=11 | 13..=16)
}
