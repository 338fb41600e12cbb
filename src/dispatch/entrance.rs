//! The IMPs that callers are given for a method with a layer in front.
//!
//! A layer's own IMP needs its entry in a scratch register, so a caller that asks for an IMP is given
//! a trampoline. That remembers the IMP that the method had. While the method still has it, a call
//! enters the layer as a send would. Once the method has another, the call runs the remembered IMP
//! alone: a swizzler has stored the trampoline as "the original", and the layer has already run on
//! the way into the swizzler's code.
//!
//! Programs compare IMPs, so layers whose methods have one IMP share one trampoline. A call then
//! finds its layer by its receiver and selector. Those cannot tell a class's layer from its
//! superclass's for the same selector, so such layers never share.

use std::ptr;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Arc, Weak};

use crate::abi::{Class, Entry, EntryKind, Imp, LayerEntrance, LayerRecord, TAG_MASK, Text};
use crate::arch::Frame;
use crate::model::{Keyed, Locked};
use crate::selector::{Selector, canonical_address};
use crate::sys::{HASHER, KeptErrno, Lock, Map, Set, fatal, peek, trampoline};
use crate::{arch, encoding};

const STUB: [Imp; 1] = [arch::layer_entrance_stub];

/// An IMP's address, and the register of its receiver.
type Callee = (usize, usize);

static SHAREABLE: Lock<Map<Callee, Weak<Entrance>>> = Lock::new(Map::with_hasher(HASHER));

/// A trampoline, and what it reads. Made and dropped only under the runtime lock.
#[repr(C)]
pub struct Entrance {
    /// What the trampoline enters once it is shared, or its layer tells calls apart. First, so that its stub is given the whole.
    chooser: LayerRecord,
    /// What the chooser covers: a method that always has the remembered IMP.
    unchanging: Entry,
    context: LayerEntrance,
    code: Imp,
    /// Null once it is shared.
    only_layer: AtomicPtr<LayerRecord>,
    /// The types say that the result is a scalar, which has no address before the receiver.
    claims_registers: bool,
    /// Unknown if the method's types are, and then no other layer may share.
    receiver_register: Option<usize>,
    users: Lock<Set<(Class, Selector)>>,
}

/// One layer's share of an entrance.
pub(super) struct EntranceUse {
    imp_address: usize,
    user: (Class, Selector),
    pub code: Imp,
    entrance: Arc<Entrance>,
}

impl Entrance {
    fn new(
        layer: &LayerRecord,
        (method, imp): (&Entry, Imp),
        receiver_register: Option<usize>,
    ) -> Arc<Entrance> {
        Arc::new_cyclic(|this: &Weak<Entrance>| {
            // SAFETY: this only takes the addresses of fields, in memory that is allocated.
            let (unchanging, context) = unsafe {
                (&raw const (*this.as_ptr()).unchanging, &raw const (*this.as_ptr()).context)
            };
            let entry = Entry::new(EntryKind::Layer, ptr::null(), None, arch::shared_entrance_stub);
            Entrance {
                chooser: LayerRecord { entry, covered: AtomicPtr::new(unchanging.cast_mut()) },
                unchanging: Entry::new(EntryKind::Method, ptr::null(), None, imp),
                context: LayerEntrance { layer: ptr::from_ref(layer).cast_mut().into(), imp },
                // Giving the method's own IMP instead would skip a layer that may guard something.
                code: trampoline::allocate(STUB[0], context).unwrap_or_else(|e| fatal(e)),
                only_layer: AtomicPtr::new(ptr::from_ref(layer).cast_mut()),
                claims_registers: method.selector.types.is_some_and(returns_in_registers),
                receiver_register,
                users: Lock::default(),
            }
        })
    }

    pub(super) fn imp(&self) -> Imp {
        self.context.imp
    }

    pub(super) fn code(&self) -> Imp {
        self.code
    }

    /// The layer's entry, if no other has ever shared the entrance.
    pub(super) fn only_layer(&self) -> Option<&'static Entry> {
        // SAFETY: an entrance that was never shared goes with its layer.
        unsafe { self.only_layer.load(Acquire).as_ref() }.map(|layer| &layer.entry)
    }

    /// A packed struct or a C++ class may return in memory against its encoding, so the call itself
    /// is asked. A selector's first word points at a word that points at itself.
    ///
    /// # Safety
    /// The frame must hold a call of the remembered IMP.
    pub(super) unsafe fn receiver_register(&self, frame: &Frame) -> usize {
        let declared = self.receiver_register.unwrap_or(0);
        if !arch::RESULT_ADDRESS_SHIFTS_ARGUMENTS {
            return declared;
        }
        // A program may call such an IMP with no selector, so the register is not trusted.
        if self.claims_registers
            && let Some(layer) = self.only_layer()
        {
            // SAFETY: any word is a number.
            let [second, third] = [1, 2].map(|it| unsafe { frame.register::<usize>(it) });
            let is_name = |word| canonical_address(word) == layer.selector.key.addr();
            let is_object = |word| {
                let _errno = KeptErrno::new();
                peek::word(word).is_some_and(|isa| peek::word(isa).is_some_and(|it| it != isa))
            };
            return usize::from(!is_name(second) && is_name(third) && is_object(second));
        }
        // SAFETY: the second register holds a receiver or a selector. The first word of either
        // points at a record, unless it is null or a tagged value.
        unsafe {
            let second: *const *const *const u8 = frame.register(1);
            if second.is_null() {
                declared
            } else {
                usize::from(second.addr() & TAG_MASK != 0 || (**second).addr() != (*second).addr())
            }
        }
    }

    fn choose_at_each_call(&self) {
        self.context.layer.store(ptr::from_ref(&self.chooser).cast_mut(), Release);
    }

    /// The selector of the one user that `class` inherits from, if there is just one.
    pub(super) fn only_selector_for(&self, class: Class) -> Option<Selector> {
        let users = self.users.lock();
        let mut inherited = users.iter().filter(|(user, _)| class.inherits_from(*user));
        inherited.next().filter(|_| inherited.next().is_none()).map(|&(_, selector)| selector)
    }

    fn callee(&self) -> Option<Callee> {
        Some((self.imp() as usize, self.receiver_register?))
    }

    /// Fails if a call could not tell this user from another.
    fn share_with(&self, lock: &mut Locked, (class, selector): (Class, Selector)) -> bool {
        let mut relatives = class.ancestry().chain(class.subtree(lock));
        let users = self.users.lock();
        let is_distinct = !relatives.any(|relative| users.contains(&(relative, selector)));
        if is_distinct {
            self.only_layer.store(ptr::null_mut(), Release);
            self.choose_at_each_call();
        }
        is_distinct
    }
}

impl Drop for Entrance {
    fn drop(&mut self) {
        trampoline::free::<LayerEntrance>(self.code, &STUB);
        let mut shareable = SHAREABLE.lock();
        let is_this = |callee: &Callee| shareable.get(callee).is_some_and(|it| it.as_ptr() == self);
        if let Some(callee) = self.callee().filter(is_this) {
            shareable.remove(&callee);
        }
    }
}

/// Whether the first letters show that the result is in ordinary registers.
#[inline(always)]
pub fn returns_in_registers(types: Text) -> bool {
    let first = types.first_byte();
    matches!(first, b'v' | b'@' | b'#' | b':' | b'^' | b'*' | b'B' | b'f' | b'd')
        || matches!(first.to_ascii_lowercase(), b'c' | b's' | b'i' | b'q')
        || first == b'V' && types.start(2) == b"Vv"
}

pub(super) fn receiver_register(method: &Entry) -> Option<usize> {
    let (result, _) = encoding::parse_type(method.selector.types?.bytes()).ok()?;
    Some(arch::plan(&result, &[]).ok()?.returning().receiver_register())
}

impl EntranceUse {
    /// For the layer of that class and selector, which covers `method` while that has `imp`.
    pub fn new(
        lock: &mut Locked,
        (layer, user): (&LayerRecord, (Class, Selector)),
        (method, imp): (&Entry, Imp),
    ) -> EntranceUse {
        let register = receiver_register(method);
        let existing = register.and_then(|it| SHAREABLE.lock().get(&(imp as usize, it))?.upgrade());
        let entrance = existing.filter(|it| it.share_with(lock, user)).unwrap_or_else(|| {
            let new = Entrance::new(layer, (method, imp), register);
            if let Some(callee) = new.callee() {
                SHAREABLE.lock().entry(callee).or_insert_with(|| Arc::downgrade(&new));
            }
            new
        });
        entrance.users.lock().insert(user);
        EntranceUse { imp_address: imp as usize, user, code: entrance.code, entrance }
    }

    pub fn choose_at_each_call(&self) {
        self.entrance.choose_at_each_call();
    }

    pub fn is_of(&self, entrance: &Entrance) -> bool {
        ptr::eq(&*self.entrance, entrance)
    }
}

impl Keyed for EntranceUse {
    type Key = usize;

    fn key(&self) -> &usize {
        &self.imp_address
    }
}

impl Drop for EntranceUse {
    fn drop(&mut self) {
        self.entrance.users.lock().remove(&self.user);
    }
}

/// The IMP that `imp` remembers, if it is a trampoline that would lead back to `method`.
pub(super) fn remembered_imp(_: &mut Locked, method: &Entry, imp: Imp) -> Option<Imp> {
    let context = trampoline::context::<LayerEntrance>(imp, &STUB)?;
    // SAFETY: such a trampoline, its context and its layer are freed only under the runtime lock.
    let (context, layer) = unsafe { (&*context, &*(*context).layer.load(Acquire)) };
    let is_shared = layer.entry.selector.key.is_null();
    (is_shared || layer.covered.load(Acquire) == method.as_ptr()).then_some(context.imp)
}
