//! Base's headers do not mark the methods that return a pointer into their receiver, such as `bytes`.
//! So ARC may release the receiver while the pointer is in use, and only a pool keeps that valid.

use std::ffi::CStr;
use std::sync::OnceLock;

use crate::abi::{Class, Object, Text};
use crate::model::registry;

/// Each is directly below the root class.
const NAMES: [&CStr; 5] = [c"NSCoder", c"NSData", c"NSMethodSignature", c"NSString", c"NSValue"];

static CLASSES: OnceLock<[Option<Class>; NAMES.len()]> = OnceLock::new();

/// Comes once Base has been loaded.
pub fn find_classes() {
    CLASSES.get_or_init(|| NAMES.map(|name| registry::find(Text::new(name))));
}

pub fn has_unmarked(object: Object) -> bool {
    let below_root = object.class().ancestry().take_while(|it| it.superclass().is_some()).last();
    CLASSES.get().is_none_or(|classes| classes.contains(&below_root))
}
