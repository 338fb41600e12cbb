//! Views of methods, for callers that take one pointer both as a record that starts with an IMP and
//! as a `Method`. A view has a method's layout, with that IMP in place of its key.

use super::{Index, Keyed, Method};
use crate::abi::{Entry, EntryKind, Imp};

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

impl MethodView {
    /// A view never changes and is never freed. `imp` may have layers in front of the method's own.
    pub fn of(method: Method, imp: Imp) -> &'static MethodView {
        let types = method.types();
        let key = [method.entry().as_ptr().addr(), types.as_ptr().addr(), imp as usize];
        VIEWS.find(&key).unwrap_or_else(|| {
            let lock = &mut super::lock();
            let entry = Entry::new(EntryKind::View, imp as *const Entry, Some(types), imp);
            VIEWS.find(&key).unwrap_or_else(|| VIEWS.add(lock, MethodView { entry, method, key }))
        })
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
