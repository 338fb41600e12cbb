//! Which results of manually counted code must stay in the pool, though ARC could take them.
//!
//! Many of Base's objects last long enough only there. Its headers do not mark the methods that return
//! a pointer into their receiver, such as `bytes`. The run loop does not keep a file handle that is
//! reading. So of Base's own objects only collections and dates skip the pool.

use std::ffi::CStr;
use std::ops::Range;
use std::sync::OnceLock;

use crate::abi::{Class, Object, Text};
use crate::loader::image;
use crate::model::registry;

/// Each is directly below the root class.
const VALUES: [&CStr; 6] =
    [c"NSArray", c"NSDictionary", c"NSSet", c"NSOrderedSet", c"NSEnumerator", c"NSDate"];

struct Base {
    addresses: Range<usize>,
    values: [Option<Class>; VALUES.len()],
}

static BASE: OnceLock<Option<Base>> = OnceLock::new();

/// Comes once Base has been loaded.
pub fn find_classes() {
    BASE.get_or_init(|| {
        let values = VALUES.map(|name| registry::find(Text::new(name)));
        Some(Base { addresses: image::extent(image::address_for(values[0]?)?)?.0, values })
    });
}

pub fn needs_pool(object: Object) -> bool {
    let Some(Some(base)) = BASE.get() else { return true };
    let below_root = object.class().ancestry().take_while(|it| it.superclass().is_some()).last();
    !base.values.contains(&below_root)
        && below_root
            .and_then(image::address_for)
            .is_some_and(|it| base.addresses.contains(&it.addr()))
}
