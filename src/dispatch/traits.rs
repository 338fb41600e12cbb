//! A class's traits: what its methods imply for its instances, stored as flags so that allocating and counting
//! need no look-up. Any change to a method that matters unsets them.

use std::sync::atomic::Ordering::{Acquire, Release};

use crate::abi::{Class, ClassFlags};
use crate::model::{self, Locked, Method, MethodKind, Ownership};
use crate::selector::{Selector, SelectorFlags, known};

impl Class {
    /// The class's flags, traits included.
    #[inline]
    pub(crate) fn traits(self) -> ClassFlags {
        let flags = self.flags();
        if flags.contains(ClassFlags::TRAITS_KNOWN) { flags } else { self.learn_traits() }
    }

    #[cold]
    fn learn_traits(self) -> ClassFlags {
        let lock = &mut model::lock();
        let traits = self.inherited_traits(lock).unwrap_or_else(|| self.derive_traits(lock));
        let merge = |flags: usize| flags & !ClassFlags::TRAITS.bits() | traits.bits();
        let (Ok(old) | Err(old)) = self.0.flags.fetch_update(Release, Acquire, |f| Some(merge(f)));
        ClassFlags::from_bits_retain(merge(old))
    }

    /// The superclass's, if they are known and this class has nothing that bears on them.
    fn inherited_traits(self, lock: &mut Locked) -> Option<ClassFlags> {
        let above = self.superclass()?.flags() & ClassFlags::TRAITS;
        let data = self.data(lock);
        let mut selectors = data.methods.newest_first().map(Method::selector);
        let differs =
            data.weak_layout.is_some() || selectors.any(|it| it.is(SelectorFlags::AFFECTS_TRAITS));
        (above.contains(ClassFlags::TRAITS_KNOWN) && !differs).then_some(above)
    }

    fn derive_traits(self, lock: &mut Locked) -> ClassFlags {
        let root = self.ancestry().last().unwrap_or(self);
        let counting = [known::RETAIN, known::RELEASE, known::AUTORELEASE];
        let weak = [known::RETAIN_WEAK_REFERENCE, known::ALLOWS_WEAK_REFERENCE];

        let mut traits = ClassFlags::TRAITS_KNOWN;
        traits
            .set(ClassFlags::DEFAULT_COUNTING, !counting.iter().any(|&s| self.overrides(lock, s)));
        traits.set(
            ClassFlags::SELF_COUNTING,
            !root.is(ClassFlags::BUILT_IN) && root.overrides(lock, known::RETAIN),
        );
        traits.set(ClassFlags::CUSTOM_WEAK, weak.iter().any(|&s| self.overrides(lock, s)));
        traits.set(ClassFlags::CONSTRUCTS, self.search(lock, known::CXX_CONSTRUCT).is_some());
        traits.set(ClassFlags::DESTRUCTS, self.search(lock, known::CXX_DESTRUCT).is_some());
        traits.set(ClassFlags::WEAK_LAYOUT, !self.layout_offsets(lock, Ownership::Weak).is_empty());
        traits
    }

    /// Whether the method does something other than what the runtime would do itself. A class says
    /// that its own does not by implementing `_ARCCompliantRetainRelease`.
    fn overrides(self, lock: &mut Locked, selector: Selector) -> bool {
        self.search(lock, selector).is_some_and(|method| {
            let owner = method.owner();
            let is_compliant = !owner.is(ClassFlags::PREDATES_ARC)
                && owner.data(lock).methods.find(known::ARC_COMPLIANT).is_some();
            // A built-in subclass, such as the pool, overrides these for a reason.
            let is_default =
                method.is(MethodKind::Default) && owner.non_meta().superclass().is_none();
            !is_default && !is_compliant
        })
    }
}
