//! Views of methods. libobjc2's `Method` starts with its IMP, so what its `objc_get_slot2` gives is
//! both a slot and a `Method`. A view has our method's layout, with the IMP in place of its key.

use crate::abi::{Entry, EntryKind, Imp};
use crate::dispatch;
use crate::model::{self, Index, Keyed, Method};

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
        let key = [method.entry().as_ptr().addr(), method.types().as_ptr().addr(), imp as usize];
        VIEWS.find(&key).unwrap_or_else(|| {
            let lock = &mut model::lock();
            let entry = Entry::new(EntryKind::View, imp as *const Entry, Some(method.types()), imp);
            VIEWS.find(&key).unwrap_or_else(|| VIEWS.add(lock, MethodView { entry, method, key }))
        })
    }
}

/// What `method_getImplementation` gives the code at `caller`. For a view, that is the view's IMP.
pub extern "C-unwind" fn own_imp(handle: Option<Method>, caller: usize) -> Option<Imp> {
    let handle = handle?;
    dispatch::give_out_imp(handle.behind_view(), caller).then(|| handle.imp())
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
