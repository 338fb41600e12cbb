//! Finds the live instances of a class, in the header map.
//!
//! An object's first word is followed only if it is one of the classes that are held here. An object
//! of any other class is not retained even for a moment, so its death stays on its own thread.

use std::sync::atomic::Ordering::Acquire;

use super::census::{Census, Look};
use super::death;
use super::extra_count::ExtraCount;
use super::header::Header;
use super::header_map::{self, Placement};
use super::retain::{ask, retain};
use super::side_data::SideData;
use super::strong::Strong;
use crate::abi::{Class, ClassFlags, Object};
use crate::dispatch::{find_method, send_if_implemented};
use crate::foundation;
use crate::model::{self, registry};
use crate::seam::ClassHold;
use crate::selector::known;
use crate::sys::{HASHER, Map};

/// A pool cannot be retained. A block is filled in after its birth. The runtime frees or reuses the
/// others, with no atomic operation, once it has seen that nothing else refers to them.
const LEFT_OUT: [&[u8]; 5] =
    [b"NSAutoreleasePool", b"__NSMallocBlock__", b"NSBlock", b"NSInvocation", b"ObjrtAspectInfo"];

/// A class whose instances are wanted.
struct Wanted {
    class: Class,
    /// Those from when the search first met the class, since learning them takes the runtime lock.
    traits: ClassFlags,
    /// For instances that a Foundation counts: how many 32-bit words before them the count is.
    count_distance: Option<usize>,
}

struct Classes {
    top: Class,
    /// By address.
    held: Map<usize, (Class, ClassHold)>,
    met: Map<usize, Option<Wanted>>,
}

impl Classes {
    fn below(top: Class) -> Classes {
        let hold = |class: Class| (class.as_ptr().addr(), (class, ClassHold::new(class)));
        let lock = &mut model::lock();
        let held = top.subtree(lock).into_iter().filter(|it| !it.is_meta()).map(hold).collect();
        Classes { top, held, met: Map::with_hasher(HASHER) }
    }

    /// The class may have come into use since the search began, or be no class any more.
    fn meet(&mut self, address: usize) {
        registry::inspect_at(address, |class| {
            if !class.is_meta() && class.inherits_from(self.top) {
                self.held.entry(address).or_insert_with(|| (class, ClassHold::new(class)));
            }
        });
        let wanted = self.held.get(&address).and_then(|&(class, _)| Wanted::of(class));
        self.met.insert(address, wanted);
    }
}

impl Wanted {
    fn of(class: Class) -> Option<Wanted> {
        let is_left_out =
            |it: Class| it.is(ClassFlags::ZOMBIE) || LEFT_OUT.contains(&it.name.bytes());
        if class.ancestry().any(is_left_out) {
            return None;
        }
        let counter = find_method(class, known::RETAIN_COUNT);
        let count_distance = (foundation::current().lifetimes.zip(counter))
            .and_then(|(lifetimes, counter)| lifetimes.count_read_by(counter.first_imp()));
        Some(Wanted { class, traits: class.traits(), count_distance })
    }

    fn retain(&self, look: Look) -> Option<Strong> {
        let found = match look.placement {
            Placement::Foreign => self.retain_foreign(look),
            _ => self.retain_own(look),
        }?;
        // The object's owner may dispose of its class as soon as it has released it.
        if !self.class.is(ClassFlags::COMPILED) {
            let hold = || Box::new(ClassHold::new(self.class));
            SideData::find_or_add(&found.get()).class_hold.get_or_init(hold);
        }
        Some(found)
    }

    fn retain_foreign(&self, look: Look) -> Option<Strong> {
        let object = look.object;
        // SAFETY: the count is there, and the object is not freed while it is looked at or counted.
        let count = unsafe { ExtraCount::before(object, self.count_distance?) };
        count.try_retain().then_some(())?;
        drop(look);
        // SAFETY: the count has been raised for this.
        let counted = unsafe { Strong::adopt(object) };
        if self.traits.intersects(ClassFlags::COUNT_DISTANCE) {
            return Some(counted);
        }
        // The class's own `retain` must see the reference that its `release` will see.
        let sent = Strong::retain(object)?;
        count.release_if_shared();
        counted.into_raw();
        Some(sent)
    }

    fn retain_own(&self, look: Look) -> Option<Strong> {
        let object = look.object;
        // GCC's Base would free it with no regard for the header.
        if self.traits.contains(ClassFlags::SELF_COUNTING) && foundation::current().frees_objects {
            return None;
        }
        // SAFETY: the runtime allocated the object, whose memory stays while it is looked at.
        unsafe { Header::of_unchecked(&object) }.count.try_increment_if_finished().then_some(())?;
        if !self.traits.contains(ClassFlags::DEFAULT_COUNTING) {
            let _kept = look.keep();
            let _counted = Counted(object);
            retain_by_message(object).then_some(())?;
        }
        // SAFETY: a reference has been added for this.
        Some(unsafe { Strong::adopt(object) })
    }
}

/// A reference in an object's header, of which its class has not been told.
struct Counted(Object);

impl Drop for Counted {
    fn drop(&mut self) {
        // SAFETY: the object's memory is kept. If it is still in the map, this owns a reference.
        unsafe {
            if Header::of(&self.0).is_some() && Header::of_unchecked(&self.0).count.decrement() {
                death::deallocate(self.0);
            }
        }
    }
}

/// For a class that overrides `retain`. If that keeps a count of its own, the object may be dying
/// although the count in its header says otherwise.
fn retain_by_message(object: Object) -> bool {
    let root = object.class().ancestry().last();
    let has_own_answer = |&question: &_| {
        find_method(object.class(), question).is_some_and(|method| {
            Some(method.owner()) != root || object.class().is(ClassFlags::SELF_COUNTING)
        })
    };
    let questions = [known::RETAIN_WEAK_REFERENCE, known::TRY_RETAIN];
    if let Some(answer) =
        questions.into_iter().filter(has_own_answer).find_map(|it| ask(object, it))
    {
        return answer;
    }
    // SAFETY: `retainCount` takes no arguments, and every version returns at least 32 bits.
    let count = || unsafe { send_if_implemented::<u32>(object, known::RETAIN_COUNT, ()) };
    // A count that has risen from zero is not lowered again, which would begin a second death.
    count() != Some(0) && retain(object) == Some(object) && count() != Some(1)
}

/// Has every instance that lives throughout the call, and may have those born or released meanwhile.
pub fn find(class: Class) -> Vec<Strong> {
    let (mut classes, mut found) = (Classes::below(class), Vec::new());
    let census = Census::begin();
    header_map::for_each_object(|object| {
        while let Some(look) = census.look_at(object) {
            let address = object.isa().load(Acquire).addr();
            match classes.met.get(&address) {
                Some(Some(wanted)) => return found.extend(wanted.retain(look)),
                Some(None) => return,
                None => drop(look),
            }
            classes.meet(address);
        }
    });
    found
}
