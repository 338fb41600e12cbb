//! The two shapes in which clang emits many records of one kind, for any of its ABIs.

use std::marker::PhantomData;
use std::{ptr, slice};

/// The bounds of a linker section.
#[repr(C)]
pub struct Span<T>(*const T, *const T);

impl<T> Span<T> {
    pub fn as_slice(&self) -> &'static [T] {
        if self.0.is_null() {
            return &[];
        }
        // SAFETY: the linker put these around an array, in an image that is never unloaded.
        unsafe { slice::from_raw_parts(self.0, self.1.offset_from_unsigned(self.0)) }
    }

    pub fn contains(&self, record: *const T) -> bool {
        (self.0..self.1).contains(&record)
    }
}

/// Where the entries of a list begin, after its header.
#[repr(C)]
pub struct Entries<T>([usize; 0], PhantomData<T>);

impl<T: 'static> Entries<T> {
    /// The compiler gives the stride so that later versions can add fields.
    pub fn iter(&self, count: usize, stride: usize) -> impl Iterator<Item = &'static T> + use<T> {
        let first = ptr::with_exposed_provenance::<T>(ptr::from_ref(self).expose_provenance());
        // SAFETY: the header says that so many entries follow it.
        (0..count).map(move |index| unsafe { &*first.byte_add(index * stride) })
    }
}

macro_rules! list {
    ($name:ident of $entry:ty { $($field:ident: $type:ty),+ }, |$list:ident| $stride:expr) => {
        #[repr(C)]
        pub struct $name {
            $($field: $type,)+
            entries: $crate::loader::list::Entries<$entry>,
        }

        impl $name {
            pub fn entries(list: Option<&$name>) -> impl Iterator<Item = &'static $entry> {
                list.into_iter().flat_map(|$list| $list.entries.iter($list.count as usize, $stride))
            }
        }
    };
}

pub(super) use list;
