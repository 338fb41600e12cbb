//! State that the GIL guards, where a lock would cost as much as the work.

use std::cell::{RefCell, RefMut};

use pyo3::Python;

#[derive(Default)]
pub struct UnderGil<T>(RefCell<T>);

// SAFETY: the module asks for the GIL, and only a thread that holds it can reach the cell.
unsafe impl<T: Send> Sync for UnderGil<T> {}

impl<T> UnderGil<T> {
    pub const fn new(value: T) -> Self {
        UnderGil(RefCell::new(value))
    }

    /// Do not run Python code, drop a Python object or send a message while the result is in use.
    #[inline(always)]
    pub fn get<'a>(&'a self, _: Python<'a>) -> RefMut<'a, T> {
        self.0.borrow_mut()
    }
}
