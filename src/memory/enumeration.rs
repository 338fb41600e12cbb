//! What happens when a collection changes inside `for (x in collection)`.

use crate::abi::Id;
use crate::seam;
use crate::sys::{Lock, refusal};

pub type Handler = unsafe extern "C-unwind" fn(Id);

static HANDLER: Lock<Option<Handler>> = Lock::new(None);

pub fn set_handler(handler: Option<Handler>) {
    *HANDLER.lock() = handler;
}

pub fn mutated(collection: Id) {
    let handler = *HANDLER.lock();
    match (handler, collection) {
        // SAFETY: the program installed it to be called like this.
        (Some(handler), _) => unsafe { handler(collection) },
        (None, Some(object)) => seam::raise(
            c"NSGenericException",
            refusal!(
                "collection <{}: {object:p}> was mutated while being enumerated",
                object.class()
            ),
        ),
        (None, None) => refusal!("the collection is NULL").record(),
    }
}
