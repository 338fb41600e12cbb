//! The real counts and weak variables, over instances that have a header and default counting.

#[path = "../../../src/memory/count.rs"]
mod count;
#[path = "../../../src/memory/referrers.rs"]
mod referrers;
#[path = "../../../src/memory/weak.rs"]
pub mod weak;
#[path = "../../../src/memory/weak_record.rs"]
mod weak_record;

use std::alloc::{self, Layout};
use std::sync::atomic::AtomicPtr;

use crate::abi::{ClassRecord, Object};
use crate::model::Pair;
use crate::models::NonAtomic;
use crate::sys::SpinLock;

pub struct SideData {
    referrers: SpinLock<referrers::Referrers>,
}

impl SideData {
    fn find_or_add(object: &Object) -> &SideData {
        &Instance::of(*object).side_data
    }

    fn find(object: &Object) -> Option<&SideData> {
        Some(SideData::find_or_add(object))
    }
}

#[repr(C)]
pub struct Instance {
    isa: AtomicPtr<ClassRecord>,
    count: count::Count,
    side_data: SideData,
    pub ivar: NonAtomic,
}

static CLASS: Pair = Pair::new(&CLASS, None);

impl Instance {
    pub fn create() -> Object {
        let (isa, count) = (CLASS.class().as_ptr().into(), count::Count::one());
        let side_data = SideData { referrers: SpinLock::default() };
        // SAFETY: the memory has that layout, and becomes an object.
        unsafe {
            let memory = alloc::alloc(Layout::new::<Instance>()).cast::<Instance>();
            memory.write(Instance { isa, count, side_data, ivar: NonAtomic::default() });
            Object::from_ptr(memory).expect("memory")
        }
    }

    pub fn of(object: Object) -> &'static Instance {
        // SAFETY: freed memory is kept until the execution ends.
        unsafe { &*object.as_ptr() }
    }
}

/// Gives true if the object was freed.
pub fn release(object: Object) -> bool {
    let instance = Instance::of(object);
    let is_last = instance.count.decrement();
    if is_last {
        instance.ivar.set(usize::MAX);
        weak::clear_referrers(&instance.side_data, object);
        // SAFETY: `create` allocated it so.
        unsafe { alloc::dealloc(object.as_ptr(), Layout::new::<Instance>()) };
    }
    is_last
}

mod weak_veto {
    pub fn try_retain(_: super::Object) -> Option<bool> {
        None
    }
}

mod under_lock {
    pub struct UnderLock;

    impl UnderLock {
        pub fn begin() -> UnderLock {
            UnderLock
        }
    }
}

mod side_data {
    pub use super::SideData;
}

mod retain {
    use super::{Instance, Object, count::Count};

    pub fn inline_count(object: &Object) -> Option<&Count> {
        Some(&Instance::of(*object).count)
    }

    pub use is_immortal as is_sent_weak_loads;

    pub fn is_immortal(_: Object) -> bool {
        false
    }

    pub fn ask(_: Object, _: crate::selector::Selector) -> Option<bool> {
        None
    }

    pub use root_is_dying as is_dying;

    pub fn root_is_dying(object: Object) -> bool {
        Instance::of(object).count.is_dying()
    }

    pub fn retain(_: Object) -> Option<Object> {
        unreachable!("every count is in line")
    }

    pub fn root_try_retain(_: Object) -> bool {
        unreachable!("every count is in line")
    }
}
