//! Starts Python in the program, and hands the script and the channel to `objrt._script`.
//!
//! A process has one interpreter, which is never ended. It is for whichever tracer comes next.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Once, OnceLock};
use std::{mem, process, ptr};

use objrt_trace_session::{Escaped, Script, Settings};

use crate::runtime;

type Object = *mut c_void;

/// `PyPreConfig`, as it is on Linux from Python 3.8 on, with room to grow.
#[repr(C)]
#[derive(Default)]
struct PreConfig {
    _config_init: c_int,
    _parse_argv: c_int,
    _isolated: c_int,
    use_environment: c_int,
    configure_locale: c_int,
    _coerce_c_locale: [c_int; 2],
    utf8_mode: c_int,
    _rest: [c_int; 24],
}

/// `PyStatus`.
#[repr(C)]
struct Status {
    kind: c_int,
    _function: *const c_char,
    reason: *const c_char,
    _exit_code: c_int,
}

/// Declares the functions that are used, and `Python::open`, which finds them.
macro_rules! functions {
    ($($name:ident: $type:ty,)+) => {
        #[allow(non_snake_case)]
        struct Python {
            $($name: $type,)+
        }

        impl Python {
            fn open(library: &CStr) -> Result<Python, String> {
                // SAFETY: the library is Python's, whose functions have these types. Its extension
                // modules need its symbols to be global.
                unsafe {
                    let handle = found(libc::dlopen(library.as_ptr(), libc::RTLD_NOW | libc::RTLD_GLOBAL))?;
                    let find = |name: &str| found(libc::dlsym(handle, name.as_ptr().cast()));
                    Ok(Python {
                        $($name: mem::transmute::<*mut c_void, $type>(find(concat!(stringify!($name), "\0"))?),)+
                    })
                }
            }
        }
    };
}

functions! {
    PyPreConfig_InitPythonConfig: unsafe extern "C" fn(&mut PreConfig),
    Py_PreInitialize: unsafe extern "C" fn(&PreConfig) -> Status,
    Py_DecodeLocale: unsafe extern "C" fn(*const c_char, *mut usize) -> *mut libc::wchar_t,
    Py_SetProgramName: unsafe extern "C" fn(*const libc::wchar_t),
    Py_InitializeEx: unsafe extern "C" fn(c_int),
    Py_DecRef: unsafe extern "C" fn(Object),
    PySys_GetObject: unsafe extern "C" fn(*const c_char) -> Object,
    PyUnicode_DecodeFSDefault: unsafe extern "C" fn(*const c_char) -> Object,
    PyList_Append: unsafe extern "C" fn(Object, Object) -> c_int,
    PyImport_ImportModule: unsafe extern "C" fn(*const c_char) -> Object,
    PyObject_CallMethod: unsafe extern "C" fn(Object, *const c_char, *const c_char, ...) -> Object,
    PyObject_Repr: unsafe extern "C" fn(Object) -> Object,
    PyUnicode_AsUTF8: unsafe extern "C" fn(Object) -> *const c_char,
    PyErr_Fetch: unsafe extern "C" fn(&mut Object, &mut Object, &mut Object),
    PyEval_SaveThread: unsafe extern "C" fn() -> *mut c_void,
    PyGILState_Ensure: unsafe extern "C" fn() -> c_int,
    PyGILState_Release: unsafe extern "C" fn(c_int),
}

/// With the process that started it.
static PYTHON: OnceLock<(Python, u32)> = OnceLock::new();

fn found(address: *mut c_void) -> Result<*mut c_void, String> {
    if address.is_null() {
        // SAFETY: the reason is used at once.
        let reason = Escaped(unsafe { runtime::bytes(libc::dlerror()) });
        return Err(format!("the program cannot load Python: {reason}"));
    }
    Ok(address)
}

impl Python {
    /// Calls a function of `objrt._script`, with a path and then as many numbers as the format has.
    fn call(
        &self,
        name: &CStr,
        format: &CStr,
        path: &CStr,
        numbers: [c_int; 3],
    ) -> Result<(), String> {
        let ([first, second, third], name) = (numbers, name.as_ptr());
        // SAFETY: Python has started, and the GIL is held throughout. The formats in this file take
        // at most these arguments.
        unsafe {
            let state = (self.PyGILState_Ensure)();
            let mut result = (self.PyImport_ImportModule)(c"objrt._script".as_ptr());
            if !result.is_null() {
                let (format, path) = (format.as_ptr(), path.as_ptr());
                result =
                    (self.PyObject_CallMethod)(result, name, format, path, first, second, third);
            }
            let outcome = if result.is_null() { Err(self.take_error()) } else { Ok(()) };
            (self.PyGILState_Release)(state);
            outcome
        }
    }

    /// # Safety
    /// The thread must hold the GIL.
    unsafe fn take_error(&self) -> String {
        let [mut kind, mut error, mut traceback] = [ptr::null_mut(); 3];
        // SAFETY: the thread holds the GIL, and the text is copied while its string lives.
        unsafe {
            (self.PyErr_Fetch)(&mut kind, &mut error, &mut traceback);
            let string = (self.PyObject_Repr)(error);
            let text = if string.is_null() { ptr::null() } else { (self.PyUnicode_AsUTF8)(string) };
            let text = Escaped(runtime::bytes(text));
            let reason = format!("the Python package objrt cannot run in the program: {text}");
            [kind, error, traceback, string].into_iter().for_each(|it| (self.Py_DecRef)(it));
            reason
        }
    }

    /// # Safety
    /// It must not have been started.
    unsafe fn start(&self, script: &Script, is_attached: bool) -> Result<(), String> {
        let mut config = PreConfig::default();
        // SAFETY: the calls are in the order that Python asks for, and the thread then holds the GIL.
        unsafe {
            (self.PyPreConfig_InitPythonConfig)(&mut config);
            // The locale stays the program's, whose other threads may be using it.
            (config.configure_locale, config.utf8_mode) = (0, 1);
            // A running program's variables are not for this Python, which dies of a wrong one.
            config.use_environment = (!is_attached).into();
            let ignores = libc::dlsym(libc::RTLD_DEFAULT, c"Py_IgnoreEnvironmentFlag".as_ptr());
            if let Some(ignores) = ignores.cast::<c_int>().as_mut() {
                *ignores = is_attached.into();
            }
            let status = (self.Py_PreInitialize)(&config);
            if status.kind != 0 {
                return Err(format!(
                    "Python cannot start: {}",
                    Escaped(runtime::bytes(status.reason))
                ));
            }
            // From the interpreter's path, Python finds its virtual environment.
            let interpreter = (self.Py_DecodeLocale)(script.interpreter.as_ptr(), ptr::null_mut());
            (self.Py_SetProgramName)(interpreter);
            (self.Py_InitializeEx)(0);
            // The tracer's own environment may be what leads to the package.
            let folder = (self.PyUnicode_DecodeFSDefault)(script.packages.as_ptr());
            (self.PyList_Append)((self.PySys_GetObject)(c"path".as_ptr()), folder);
            (self.PyEval_SaveThread)();
        }
        Ok(())
    }
}

extern "C" fn finish() {
    // A forked child would repeat buffered output.
    if let Some((python, _)) = PYTHON.get().filter(|it| it.1 == process::id()) {
        let _ = python.call(c"finish", c"", c"", [0; _]);
    }
}

/// Comes after Python has used GNUstep Base, so that `finish` runs before Base takes itself apart.
fn finish_at_exit() {
    static IS_REGISTERED: Once = Once::new();
    // SAFETY: this library is never unloaded.
    IS_REGISTERED.call_once(|| _ = unsafe { libc::atexit(finish) });
}

/// One thread calls this at a time.
fn interpreter(script: &Script, is_attached: bool) -> Result<&'static Python, String> {
    // The package guards the program's forks, from when it is imported.
    static IS_PREPARED: AtomicBool = AtomicBool::new(false);
    if let Some((python, starter)) = PYTHON.get() {
        if *starter != process::id() && !IS_PREPARED.load(Relaxed) {
            return Err("the program was forked while Python started in its parent".into());
        }
        return Ok(python);
    }
    // SAFETY: the name is a C string.
    if !unsafe { libc::dlsym(libc::RTLD_DEFAULT, c"Py_IsInitialized".as_ptr()) }.is_null() {
        return Err("the program has a Python of its own, which can import objrt".into());
    }
    // Python ends the process if it cannot read its own modules.
    // SAFETY: the path is a C string.
    if unsafe { libc::eaccess(script.landmark.as_ptr(), libc::R_OK) } != 0 {
        let path = Escaped(script.landmark.as_bytes());
        return Err(format!(
            "the program cannot read {path}. Name a Python that it can in OBJRT_PYTHON"
        ));
    }
    let python = Python::open(&script.library)?;
    // SAFETY: the process had no Python until now.
    unsafe { python.start(script, is_attached) }?;
    let python = &PYTHON.get_or_init(|| (python, process::id())).0;
    python.call(c"prepare", c"", c"", [0; _])?;
    IS_PREPARED.store(true, Relaxed);
    Ok(python)
}

/// Before `main`, runs the script, which ends the process if it fails. Then starts the REPL, if this
/// process is the one to have it.
pub fn run(script: &Script, channel: Option<c_int>) -> Result<(), String> {
    let python = interpreter(script, false)?;
    if let Some(path) = &script.path {
        python.call(c"start", c"y", path, [0; _])?;
    }
    if let Some(channel) = channel {
        python.call(c"start_repl", c"yi", c"", [channel, 0, 0])?;
    }
    finish_at_exit();
    Ok(())
}

/// Starts the script and the REPL in a running program. Python removes its hooks when the channel
/// ends.
pub fn attach(settings: &Settings) -> Result<(), String> {
    let Some(script) = &settings.script else { return Ok(()) };
    let channel =
        settings.channel.ok_or("it has no descriptors to spare. Raise its `ulimit -n`")?;
    let numbers = [channel, script.has_repl.into(), settings.keeps_hooks.into()];
    let path = script.path.as_deref().unwrap_or_default();
    interpreter(script, true)?.call(c"attach", c"yiii", path, numbers)?;
    finish_at_exit();
    Ok(())
}
