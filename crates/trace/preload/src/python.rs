//! Starts Python in the program, through its stable ABI, and hands the script to `objrt._script`.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::sync::OnceLock;
use std::{mem, ptr};

use objrt_trace_session::{Escaped, Script};

use crate::runtime;
use crate::startup::fail;

type Object = *mut c_void;

/// Declares the functions that are used, and `Python::open`, which finds them.
macro_rules! functions {
    ($($name:ident: $type:ty,)+) => {
        #[allow(non_snake_case)]
        struct Python {
            $($name: $type,)+
        }

        impl Python {
            fn open(library: &CStr) -> Python {
                // SAFETY: the library is Python's, whose functions have these types. Its extension
                // modules need its symbols to be global.
                unsafe {
                    let handle = found(libc::dlopen(library.as_ptr(), libc::RTLD_NOW | libc::RTLD_GLOBAL));
                    let find = |name: &str| found(libc::dlsym(handle, name.as_ptr().cast()));
                    Python {
                        $($name: mem::transmute::<*mut c_void, $type>(find(concat!(stringify!($name), "\0"))),)+
                    }
                }
            }
        }
    };
}

functions! {
    Py_DecodeLocale: unsafe extern "C" fn(*const c_char, *mut usize) -> *mut libc::wchar_t,
    Py_SetProgramName: unsafe extern "C" fn(*const libc::wchar_t),
    Py_InitializeEx: unsafe extern "C" fn(c_int),
    PyImport_ImportModule: unsafe extern "C" fn(*const c_char) -> Object,
    PyObject_CallMethod: unsafe extern "C" fn(Object, *const c_char, *const c_char, ...) -> Object,
    PyErr_Print: unsafe extern "C" fn(),
    PyEval_SaveThread: unsafe extern "C" fn() -> *mut c_void,
    PyGILState_Ensure: unsafe extern "C" fn() -> c_int,
    PyGILState_Release: unsafe extern "C" fn(c_int),
}

/// With the process that started it.
static PYTHON: OnceLock<(Python, u32)> = OnceLock::new();

fn found(address: *mut c_void) -> *mut c_void {
    if address.is_null() {
        // SAFETY: the reason is used at once.
        fail(format_args!("--script: {}", Escaped(unsafe { runtime::bytes(libc::dlerror()) })));
    }
    address
}

impl Python {
    /// Calls a function of `objrt._script`, and prints the traceback if that fails.
    ///
    /// # Safety
    /// The thread must hold the GIL.
    unsafe fn call(&self, function: &CStr, argument: Option<&CStr>) -> bool {
        let (format, argument) = argument.map_or((c"", ptr::null()), |it| (c"y", it.as_ptr()));
        // SAFETY: the thread holds the GIL, and the format takes at most that C string.
        unsafe {
            let module = (self.PyImport_ImportModule)(c"objrt._script".as_ptr());
            let has_failed = module.is_null()
                || (self.PyObject_CallMethod)(module, function.as_ptr(), format.as_ptr(), argument)
                    .is_null();
            if has_failed {
                (self.PyErr_Print)();
            }
            !has_failed
        }
    }
}

extern "C" fn finish() {
    // A forked child may have lost the thread that held the GIL, and would repeat buffered output.
    if let Some((python, _)) = PYTHON.get().filter(|it| it.1 == std::process::id()) {
        // SAFETY: Python has started, and the GIL is held for the call.
        unsafe {
            let state = (python.PyGILState_Ensure)();
            python.call(c"finish", None);
            (python.PyGILState_Release)(state);
        }
    }
}

/// Ends the process if the script fails.
pub fn run(script: &Script) {
    // SAFETY: the name is a C string.
    if !unsafe { libc::dlsym(libc::RTLD_DEFAULT, c"Py_IsInitialized".as_ptr()) }.is_null() {
        fail(format_args!("--script: the program has a Python of its own, which can import objrt"));
    }
    let (python, _) = PYTHON.get_or_init(|| (Python::open(&script.library), std::process::id()));
    // SAFETY: Python is started once, before `main`, and this thread then holds the GIL. The
    // locale's name is copied before it changes.
    unsafe {
        // Python sets the locale from the environment, which the program may not expect.
        let locale = CString::from(CStr::from_ptr(libc::setlocale(libc::LC_CTYPE, ptr::null())));
        // From the interpreter's path, Python finds its virtual environment.
        (python.Py_SetProgramName)((python.Py_DecodeLocale)(
            script.interpreter.as_ptr(),
            ptr::null_mut(),
        ));
        (python.Py_InitializeEx)(0);
        if !python.call(c"start", Some(&script.path)) {
            fail(format_args!("--script: the Python package objrt cannot run it"));
        }
        libc::setlocale(libc::LC_CTYPE, locale.as_ptr());
        (python.PyEval_SaveThread)();
        libc::atexit(finish);
    }
}
