//! Every call from a module to a later one goes through here.

// From the stubs into Rust.
pub use crate::dispatch::cache_missed;
pub use crate::forward::forward_message;
pub use crate::hook::{run_hooks, run_kept_imp};

// The assembly entry points, which are also IMPs.
pub use crate::capi::{
    _objc_msgForward, _objc_msgForward_stret, objc_msgSend, objc_msgSend_fp2ret,
    objc_msgSend_fpret, objc_msgSend_stret,
};

// Where block literals expect their classes to be.
pub use crate::capi::{_NSConcreteGlobalBlock, _NSConcreteMallocBlock, _NSConcreteStackBlock};

// The variables of GCC's runtime, which programs assign to.
pub use crate::capi::{
    __objc_msg_forward, __objc_msg_forward2, __objc_thread_exit_status, _objc_load_callback,
};

// A Foundation has taken over forwarding.
pub use crate::loader::gcc::forwarding::foundation_imp;

// A class has changed, or is going.
pub use crate::dispatch::{forget_attempt, free_caches, method_added, moved, reshaped};
pub use crate::hook::{class_disposed, rebind_hooks};
pub use crate::memory::instance::drop_attachments;

// A compiled class is used for the first time.
pub use crate::loader::compiled_members;

// Dispatch meets a hooked selector.
pub use crate::hook::{entry_with_hooks, hooked_entry, keepable_imp, without_hooks};

// A hooked object changes its class, or dies.
pub use crate::hook::{ObjectHooks, object_died, set_hooked_class};

// A collection has changed while it was being enumerated.
pub use crate::exception::raise;

// The built-in classes of which the runtime makes instances.
pub use crate::root::{
    ASPECT_INFO, NS_INVOCATION, NS_METHOD_SIGNATURE, NS_OBJECT, PROTOCOL, heap_block_class,
};

// The runtime raises an exception, and the program has no classes of its own to make one from.
pub use crate::root::{BuiltIn, NS_EXCEPTION, NS_STRING};

pub use crate::startup::{ThreadLocals, start};
