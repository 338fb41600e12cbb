//! A class's traits: what its methods imply for its instances, stored as flags so that allocating
//! and counting need no look-up. Any change to a method that matters unsets them.

use std::sync::atomic::Ordering::{Acquire, Release};

use super::layer::{self, Layer};
use crate::abi::{Class, ClassFlags};
use crate::foundation;
use crate::model::{self, Locked, Method, MethodKind};
use crate::selector::{Selector, SelectorFlags, known};
use crate::sys::tsan;

/// What a weak reference asks of an object whose class has its own answer to any of them.
static WEAK_QUESTIONS: [Selector; 4] = [
    known::RETAIN_WEAK_REFERENCE,
    known::ALLOWS_WEAK_REFERENCE,
    known::TRY_RETAIN,
    known::IS_DEALLOCATING,
];

/// The question's bit of `WEAK_ANSWERS`.
fn answer_flag(question: Selector) -> ClassFlags {
    let index = WEAK_QUESTIONS.iter().position(|&it| it == question).expect("a weak question");
    ClassFlags::from_bits_retain(1 << ClassFlags::WEAK_ANSWERS.bits().trailing_zeros() << index)
}

impl Class {
    /// The class's flags, traits included.
    #[inline]
    pub(crate) fn traits(self) -> ClassFlags {
        let flags = self.flags();
        if flags.contains(ClassFlags::TRAITS_KNOWN) { flags } else { self.learn_traits() }
    }

    /// False if the class has no method for one of the weak questions. A cache cannot remember that
    /// while the class has a resolver, so looking for the method would take the runtime lock.
    pub(crate) fn may_answer(self, question: Selector) -> bool {
        self.traits().contains(answer_flag(question))
    }

    #[cold]
    fn learn_traits(self) -> ClassFlags {
        let lock = &mut model::lock();
        let traits = self.inherited_traits(lock).unwrap_or_else(|| self.derive_traits(lock));
        let merge = |flags: u32| flags & !ClassFlags::TRAITS.bits() | traits.bits();
        let (Ok(old) | Err(old)) = self.0.flags.fetch_update(Release, Acquire, |f| Some(merge(f)));
        ClassFlags::from_bits_retain(merge(old))
    }

    /// The superclass's, if they are known and this class has nothing that bears on them.
    fn inherited_traits(self, lock: &mut Locked) -> Option<ClassFlags> {
        let above = self.superclass()?.flags() & (ClassFlags::TRAITS | ClassFlags::DEATHS_WATCHED);
        let has_layer = layer::placer(lock).is_some()
            || WEAK_QUESTIONS.iter().any(|&it| Layer::find(lock, self, it).is_some());
        let data = self.data(lock);
        let mut selectors = data.methods.newest_first().map(Method::selector);
        let differs =
            data.layouts.weak.is_some() || selectors.any(|it| it.is(SelectorFlags::AFFECTS_TRAITS));
        (above.contains(ClassFlags::TRAITS_KNOWN) && !differs && !has_layer).then_some(above)
    }

    fn derive_traits(self, lock: &mut Locked) -> ClassFlags {
        let root = self.ancestry().last().unwrap_or(self);
        let counting = [known::RETAIN, known::RELEASE, known::AUTORELEASE];

        let mut traits = ClassFlags::TRAITS_KNOWN;
        traits.set(
            ClassFlags::DEFAULT_COUNTING,
            !root.is(ClassFlags::ZOMBIE) && !counting.iter().any(|&s| self.overrides(lock, s)),
        );
        traits.set(
            ClassFlags::SELF_COUNTING,
            !root.is(ClassFlags::BUILT_IN) && root.overrides(lock, known::RETAIN),
        );
        // ThreadSanitizer is told only of the weak loads that take the slow path.
        traits.set(
            ClassFlags::CUSTOM_WEAK,
            tsan::is_present()
                || WEAK_QUESTIONS
                    .iter()
                    .any(|&s| self.overrides(lock, s) || self.has_layer_for(lock, s)),
        );
        for question in WEAK_QUESTIONS {
            let has = self.search(lock, question).is_some() || self.has_layer_for(lock, question);
            traits.set(answer_flag(question), has);
        }
        traits.set(
            ClassFlags::DEATHS_WATCHED,
            self.ancestry().any(|it| it.is(ClassFlags::DEATHS_WATCHED)),
        );
        traits.set(ClassFlags::CONSTRUCTS, self.search(lock, known::CXX_CONSTRUCT).is_some());
        traits.set(ClassFlags::DESTRUCTS, self.search(lock, known::CXX_DESTRUCT).is_some());
        traits.set(ClassFlags::WEAK_LAYOUT, !self.unmanaged_weak_offsets(lock).is_empty());
        let distance = self.count_distance(lock).unwrap_or(0);
        traits
            | ClassFlags::from_bits_retain(
                (distance as u32) << ClassFlags::COUNT_DISTANCE.bits().trailing_zeros(),
            )
    }

    fn count_distance(self, lock: &mut Locked) -> Option<usize> {
        let lifetimes = foundation::current().lifetimes?;
        let [retain, release] = [known::RETAIN, known::RELEASE].map(|it| self.search(lock, it));
        lifetimes.count_distance(retain?.imp(), release?.imp())
    }

    /// Gives `DEATHS_WATCHED` to this class and those in use below it.
    pub(crate) fn watch_deaths(self, lock: &mut Locked) {
        let mut pending = vec![self];
        while let Some(class) = pending.pop() {
            if !class.is(ClassFlags::DEATHS_WATCHED) {
                class.set(ClassFlags::DEATHS_WATCHED);
                pending.extend(class.data(lock).subclasses.iter().filter(|it| !it.is_meta()));
            }
        }
    }

    /// Whether a layer, which may be a hook, stands between this class and the method. The runtime
    /// must then send the message, even if the method is one whose work it could do itself.
    pub(super) fn has_layer_for(self, lock: &mut Locked, selector: Selector) -> bool {
        if let Some(place) = layer::placer(lock)
            && let Some(method) = self.search(lock, selector)
        {
            place(lock, self, selector, Some(method));
        }
        selector.is(SelectorFlags::LAYERED)
            && self.ancestry().any(|class| Layer::find(lock, class, selector).is_some())
    }

    /// Whether the method does something other than what the runtime would do itself. A class says
    /// that its own does not by implementing libobjc2's `_ARCCompliantRetainRelease`, or
    /// ObjFW's `_usesRuntimeRR`.
    fn overrides(self, lock: &mut Locked, selector: Selector) -> bool {
        self.search(lock, selector).is_some_and(|method| {
            let owner = method.owner();
            let is_compliant = !owner.is(ClassFlags::PREDATES_ARC)
                && [known::ARC_COMPLIANT, known::USES_RUNTIME_COUNTING]
                    .iter()
                    .any(|&mark| owner.data(lock).methods.find(mark).is_some());
            // A built-in subclass, such as the pool, overrides these for a reason.
            let is_default =
                method.is(MethodKind::Default) && owner.non_meta().superclass().is_none();
            !is_default && !is_compliant
        })
    }
}
