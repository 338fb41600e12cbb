//! What happens when a collection changes inside `for (x in collection)`.

use super::raise::raise;
use crate::abi::Id;
use crate::sys::{CallbackCell, refusal};

pub type Handler = unsafe extern "C-unwind" fn(Id);

static HANDLER: CallbackCell<Handler> = CallbackCell::new();

pub fn set_handler(handler: Option<Handler>) {
    HANDLER.replace(handler);
}

pub fn mutated(collection: Id) {
    match (HANDLER.get(), collection) {
        // SAFETY: the program installed the handler as a function of this type.
        (Some(handler), _) => unsafe { handler(collection) },
        (None, Some(object)) => raise(
            c"NSGenericException",
            refusal!(
                "collection <{}: {object:p}> was mutated while being enumerated",
                object.class()
            ),
        ),
        (None, None) => refusal!("the collection is NULL").record(),
    }
}
