//! Reads the lists of a class and of its categories. A category of a class that nobody has used
//! yet is only noted, since most classes of a Foundation are never used.

use std::borrow::Cow;

use super::protocol;
use super::records::{self, Category, Compiled};
use crate::abi::Class;
use crate::change::attach_category;
use crate::loader::Abi;
use crate::model::{self, Guarded, Ivar, Locked, Members, MethodKind, MethodSpec, Ownership};
use crate::selector::Selector;
use crate::sys::{HASHER, Map};

/// By class or metaclass, oldest first.
static NOTED: Guarded<Map<Class, Vec<&Category>>> = Guarded::new(Map::with_hasher(HASHER));

fn spec(method: &records::Method) -> MethodSpec {
    MethodSpec {
        // SAFETY: the name is in an image that is never unloaded.
        selector: unsafe { Selector::intern_static(method.name) },
        types: method.types,
        imp: method.imp,
        kind: MethodKind::TypedName,
    }
}

fn add_category(members: &mut Members, side: Class, category: &Category) {
    members.methods.extend(category.methods(side.is_meta()).map(spec));
    members.protocols.extend(records::protocols(category.protocols).map(protocol::handle));
}

pub fn attach(class: Class, category: &'static Category) {
    for side in [class, class.metaclass()] {
        let mut lock = model::lock();
        if Abi::of(side) == Some(Abi::Gcc) && !side.has_data() && !model::observer::any() {
            NOTED.open(&mut lock).entry(side).or_default().push(category);
            continue;
        }
        drop(lock);
        attach_category(side, |_| {
            let mut members = Members::default();
            add_category(&mut members, side, category);
            members
        });
    }
}

pub fn compiled_members(lock: &mut Locked, side: Class) -> Members {
    let mut members = Members::default();
    let (Some(compiled), Some(class)) = (Compiled::of(side), Compiled::of(side.non_meta())) else {
        return members;
    };
    for category in NOTED.open(lock).remove(&side).iter().flatten().rev() {
        add_category(&mut members, side, category);
    }
    members.methods.extend(compiled.methods().map(spec));
    // GCC lists a class's protocols in its metaclass too, but clang does not.
    members.protocols.extend(records::protocols(class.protocols()).map(protocol::handle));
    // A root metaclass lists the fields that GCC's runtime has in a class, and this one has not.
    let ivars = if side.is_meta() { &[] } else { compiled.ivars() };
    members.ivars.extend(ivars.iter().map(|ivar| Ivar {
        // SAFETY: the name is in an image that is never unloaded.
        name: Cow::Borrowed(ivar.name.map_or(c"", |name| unsafe { name.into_static() })),
        types: ivar.types,
        offset: ivar.offset as usize,
        ownership: Ownership::Unknown,
    }));
    members
}
