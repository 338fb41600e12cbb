//! Views of methods, for callers that take one pointer both as a record that starts with an IMP and
//! as a `Method`. A view has a method's layout, with that IMP in place of its key.

use std::ptr;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::{Index, Keyed, Method};
use crate::abi::{Entry, EntryKind, Imp};
use crate::sys::stripe;

#[repr(C)]
pub struct MethodView {
    entry: Entry,
    method: Method,
    /// The addresses of the method, its types and the IMP.
    key: [usize; 3],
}

impl Keyed for MethodView {
    type Key = [usize; 3];

    fn key(&self) -> &[usize; 3] {
        &self.key
    }
}

static VIEWS: Index<MethodView> = Index::new();
/// By the address of the method, which is quicker than the index.
static RECENT: [AtomicPtr<MethodView>; 256] = [const { AtomicPtr::new(ptr::null_mut()) }; _];

impl MethodView {
    /// A view never changes and is never freed. `imp` may have layers in front of the method's own.
    #[inline(always)]
    pub fn of(method: Method, imp: Imp) -> &'static MethodView {
        let slot = &RECENT[stripe::index_of::<256>(method.entry().as_ptr().addr())];
        // SAFETY: views are never freed.
        let recent = unsafe { slot.load(Acquire).as_ref() };
        let is_same =
            |view: &&MethodView| view.key.into_iter().eq(MethodView::key_for(method, imp));
        recent.filter(is_same).unwrap_or_else(|| MethodView::find_or_add(method, imp, slot))
    }

    #[inline(always)]
    fn key_for(method: Method, imp: Imp) -> [usize; 3] {
        [method.entry().as_ptr().addr(), method.types().as_ptr().addr(), imp as usize]
    }

    #[inline(never)]
    fn find_or_add(method: Method, imp: Imp, slot: &AtomicPtr<MethodView>) -> &'static MethodView {
        let key = MethodView::key_for(method, imp);
        let view = VIEWS.find(&key).unwrap_or_else(|| {
            let lock = &mut super::lock();
            let entry = Entry::new(EntryKind::View, imp as *const Entry, Some(method.types()), imp);
            VIEWS.find(&key).unwrap_or_else(|| VIEWS.add(lock, MethodView { entry, method, key }))
        });
        slot.store(ptr::from_ref(view).cast_mut(), Release);
        view
    }
}

impl Method {
    /// For a handle from a program, which may be a view. Only its types and IMP can be read as it is.
    #[inline]
    pub(crate) fn behind_view(self) -> Method {
        if self.entry().kind != EntryKind::View {
            return self;
        }
        // SAFETY: an entry of this kind is the start of a view.
        unsafe { (*self.entry().as_ptr().cast::<MethodView>()).method }
    }
}
