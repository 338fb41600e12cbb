//! Exceptions, on the system's unwinder. Nothing here depends on the CPU or on a compiler: each
//! loader builds its compiler's personality routines from these parts.
//!
//! Each file uses only those above it.
//!
//! | File | Its job |
//! |---|---|
//! | `unwinder` | Declares the system's unwinder and its handles. |
//! | `rival_unwinder` | Keeps a plug-in from bringing an unwinder of another kind. |
//! | `forced` | Lets a thread end inside the runtime, beside a second unwinder. |
//! | `lsda` | Reads a function's table of landing pads. |
//! | `variables` | Defines the variables that programs assign to. |
//! | `callbacks` | Stores the preprocessor, the matcher and the uncaught-exception handler. |
//! | `type_info` | Lays out `std::type_info`, and defines the C++ type of a thrown object. |
//! | `cxx_library` | Finds the program's C++ libraries. None is linked. |
//! | `cxx` | Reads C++ exceptions, and wraps objects in them. |
//! | `method_map` | Finds the method that holds an address. |
//! | `backtrace` | Names the frames of the stack. |
//! | `report` | Describes an exception that nothing catches. |
//! | `thrown` | Defines the record that carries a thrown object. |
//! | `boxing` | Turns another language's exception into an object. |
//! | `personality` | Does the work that all personality routines share. |
//! | `search` | Finds a handler by what it remembers of each call site. |
//! | `propagate` | Sends an exception up the stack. |
//! | `catch` | Tracks the handlers that a thread is in. |
//! | `throw` | Implements `@throw`. |
//! | `intercept` | Catches for the runtime itself, and for languages that cannot. |
//! | `what` | Asks a C++ exception for its message. |
//! | `foreign` | Holds another language's exception, or a thread's exit. |
//! | `raise` | Raises the runtime's own exceptions. |
//! | `enumeration` | Raises one when a collection changes inside `for (x in collection)`. |

mod backtrace;
pub mod boxing;
pub mod callbacks;
pub mod catch;
pub mod cxx;
pub mod cxx_library;
pub mod enumeration;
pub mod forced;
pub mod foreign;
pub mod intercept;
mod lsda;
pub mod method_map;
pub mod personality;
pub mod propagate;
mod raise;
mod report;
pub mod rival_unwinder;
pub mod search;
mod throw;
pub mod thrown;
pub mod type_info;
pub mod unwinder;
pub mod variables;
mod what;

pub use raise::*;
pub use throw::{launch_innermost, objc_exception_throw, throw_object};
