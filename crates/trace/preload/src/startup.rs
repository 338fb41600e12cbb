//! Joins the session as a process starts, and opens the user's libraries.
//!
//! The constructors of a program's libraries run before this library's, and their `+load` methods
//! send messages. So the compilers' loading calls pass through here, and the first starts tracing.

use std::ffi::{CStr, OsStr, c_char, c_int, c_void};
use std::fs::File;
use std::io::{self, Read, Write};
use std::mem;
use std::os::unix::ffi::OsStrExt;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Once, OnceLock};
use std::{env, hint, process};

use objrt_trace_session::{
    Absence, BAD_OPTIONS, Escaped, FAILURE, Script, Session, Settings, VARIABLE,
};

pub use crate::lifetime::tracer;
use crate::replace::Replacement;
use crate::selection::Selection;
use crate::thread::SavedErrno;
use crate::{
    backtrace, exceptions, hooks, lifetime, listing, objects, python, replace, runtime, tables,
    thread, zombies,
};

pub struct Tracer {
    pub session: &'static Session,
    pub settings: Settings,
    pub selection: Selection,
    /// Set once `--return` is in force.
    pub replacements: OnceLock<Vec<Replacement>>,
}

#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: extern "C" fn() = start;

extern "C" fn start() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        let _errno = SavedErrno::new();
        let session = match env::var(VARIABLE).map(|address| Session::attach(&address)) {
            Ok(Ok(session)) => session,
            Ok(Err(Absence::OtherUser)) => return explain_absence("has changed its user"),
            Ok(Err(Absence::OtherNamespace)) => {
                return explain_absence("is in another IPC namespace");
            }
            Ok(Err(Absence::Over)) | Err(_) => return,
        };
        session.seen.note_process();
        if has_other_runtime() {
            return session.seen.other_runtime.store(true, Relaxed);
        }
        if let Some(settings) = session.settings.load() {
            begin(session, settings);
        }
    });
}

/// The command cannot be told, so the process says it itself.
fn explain_absence(cause: &str) {
    let name = env::args_os().next().unwrap_or_default();
    let text = format!(
        "objrt-trace: {} is not traced: it {cause}, and so cannot reach the tracer's shared memory. \
         Start objrt-trace after that change, or use --attach\n",
        Escaped(name.as_bytes())
    );
    let _ = io::stderr().write_all(text.as_bytes());
}

pub fn has_other_runtime() -> bool {
    image_of(c"class_getName") != image_of(c"aspect_hookClass")
}

/// What all of a process's sessions share.
pub fn prepare() {
    static PREPARED: Once = Once::new();
    PREPARED.call_once(|| {
        tables::watch_forks();
        thread::watch_exits_and_forks();
        backtrace::prepare();
        hooks::watch_classes();
    });
}

/// Makes the session the process's, and starts to watch what it asks for.
pub fn begin(session: &'static Session, settings: Settings) -> &'static Tracer {
    prepare();
    session.seen.process.store(true, Relaxed);
    let selection = Selection::new(&settings, &session.seen);
    let tracer =
        lifetime::begin(Tracer { session, settings, selection, replacements: OnceLock::new() });
    hooks::cover_all_classes(tracer);
    let Settings { shows_exceptions, counts_objects, keeps_zombies, .. } = tracer.settings;
    if shows_exceptions {
        exceptions::watch();
    }
    if keeps_zombies {
        zombies::make_class();
    }
    if counts_objects || keeps_zombies {
        objects::watch(tracer);
    }
    tracer
}

pub fn open_libraries(tracer: &Tracer) -> Result<(), String> {
    for path in &tracer.settings.libraries {
        // SAFETY: the user asked for this library to run, and the reason is used at once.
        unsafe {
            if libc::dlopen(path.as_ptr(), libc::RTLD_NOW).is_null() {
                return Err(format!("--load: {}", Escaped(runtime::bytes(libc::dlerror()))));
            }
        }
    }
    Ok(())
}

static HAS_OBJECTIVE_C: AtomicBool = AtomicBool::new(false);

/// The process has a class or a method that is not built into the runtime.
pub fn note_objective_c(tracer: &Tracer) {
    HAS_OBJECTIVE_C.store(true, Relaxed);
    tracer.session.seen.objective_c.store(true, Relaxed);
}

/// Whether this process is a script, or a tool that a script runs before the program to be listed.
fn is_only_wrapper(tracer: &Tracer) -> bool {
    // SAFETY: the kernel gives the path of what was executed, as a C string.
    let path = unsafe { runtime::bytes(libc::getauxval(libc::AT_EXECFN) as *const c_char) };
    let mut start = [0; 2];
    let is_script =
        File::open(OsStr::from_bytes(path)).and_then(|mut it| it.read_exact(&mut start)).is_ok()
            && start == *b"#!";
    (tracer.session.seen.script.fetch_or(is_script, Relaxed) || is_script)
        && !HAS_OBJECTIVE_C.load(Relaxed)
}

/// The program itself may make its classes later, and has the REPL. Of the others, only those that
/// have classes run the script.
fn start_python(tracer: &Tracer, script: &Script) -> Result<(), String> {
    let is_first = !is_only_wrapper(tracer) && !tracer.session.seen.python.swap(true, Relaxed);
    if is_first || script.path.is_some() && HAS_OBJECTIVE_C.load(Relaxed) {
        python::run(script, tracer.settings.channel.filter(|_| is_first))?;
    }
    Ok(())
}

/// The address of the image whose definition of a symbol the program gets.
fn image_of(symbol: &CStr) -> usize {
    // SAFETY: the name is a C string.
    let address = unsafe { libc::dlsym(libc::RTLD_DEFAULT, symbol.as_ptr()) };
    backtrace::locate(address.addr()).dli_fbase.addr()
}

/// The next definition of a symbol, which this library's own definition hides.
pub fn next(symbol: &CStr) -> *mut c_void {
    // SAFETY: the name is a C string.
    let function = unsafe { libc::dlsym(libc::RTLD_NEXT, symbol.as_ptr()) };
    if function.is_null() {
        fail(format_args!("no library defines {}", Escaped(symbol.to_bytes())));
    }
    function
}

pub fn fail(reason: std::fmt::Arguments) -> ! {
    let _ = writeln!(io::stderr(), "objrt-trace: {reason}");
    process::exit(FAILURE)
}

/// # Safety
/// `symbol` must name a loading function that takes one pointer, and `image` must be its argument.
unsafe fn load_through(symbol: &CStr, image: *mut c_void) {
    start();
    if let Some(tracer) = lifetime::visit() {
        note_objective_c(&tracer);
    }
    // SAFETY: each loading function takes one pointer, and the caller's `image` is that argument.
    unsafe { mem::transmute::<*mut c_void, extern "C-unwind" fn(*mut c_void)>(next(symbol))(image) }
}

/// # Safety
/// `module` must be a module that GCC emitted.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn __objc_exec_class(module: *mut c_void) {
    static IS_ASKED: Once = Once::new();
    start();
    if tracer().is_some_and(|tracer| tracer.settings.keeps_zombies) {
        IS_ASKED.call_once(zombies::ask_foundation_to_keep_memory);
    }
    // SAFETY: GCC's code passes its module.
    unsafe { load_through(c"__objc_exec_class", module) }
}

/// # Safety
/// `image` must be the record that clang emitted for an image.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn __objc_load(image: *mut c_void) {
    // SAFETY: clang's code passes its image.
    unsafe { load_through(c"__objc_load", image) }
}

/// # Safety
/// `image` must be the record that the runtime's header made for an image of Apple's ABI.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn __objrt_load_image(image: *mut c_void) {
    // SAFETY: the header's constructor passes its image.
    unsafe { load_through(c"__objrt_load_image", image) }
}

type Strings = *mut *mut c_char;
type Main = unsafe extern "C-unwind" fn(c_int, Strings, Strings) -> c_int;
type StartMain =
    unsafe extern "C-unwind" fn(Main, c_int, Strings, usize, usize, usize, usize) -> c_int;

static MAIN: OnceLock<Main> = OnceLock::new();

pub fn calls_main(function: usize) -> bool {
    function == before_main as Main as usize
}

pub fn main_address() -> Option<usize> {
    MAIN.get().map(|&main| main as usize)
}

/// The program's own classes are loaded only inside this call, just before `main`.
///
/// # Safety
/// Only the program's entry code may call this, with the arguments that it has for libc.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn __libc_start_main(
    main: Main,
    count: c_int,
    arguments: Strings,
    init: usize,
    fini: usize,
    loader_fini: usize,
    stack_end: usize,
) -> c_int {
    MAIN.get_or_init(|| main);
    // SAFETY: `StartMain` is the type of libc's function, and all but `main` is passed on
    // untouched.
    unsafe {
        let start_main = mem::transmute::<*mut c_void, StartMain>(next(c"__libc_start_main"));
        start_main(before_main, count, arguments, init, fini, loader_fini, stack_end)
    }
}

/// # Safety
/// The arguments must be those that libc passes to `main`.
unsafe extern "C-unwind" fn before_main(
    count: c_int,
    arguments: Strings,
    environment: Strings,
) -> c_int {
    if let Some(tracer) = tracer().filter(|it| !it.settings.is_attached) {
        let _errno = SavedErrno::new();
        if let Err(reason) = open_libraries(tracer) {
            fail(format_args!("{reason}"));
        }
        if tracer.settings.lists && !is_only_wrapper(tracer) {
            listing::write_all(tracer);
            // SAFETY: the program's exit handlers are not to run, since `main` has not.
            unsafe { libc::_exit(0) };
        }
        if !replace::install(tracer) {
            process::exit(BAD_OPTIONS);
        }
        if let Some(script) = &tracer.settings.script
            && let Err(reason) = start_python(tracer, script)
        {
            fail(format_args!("{reason}"));
        }
    }
    // SAFETY: these are the arguments that libc has for `main`.
    hint::black_box(unsafe { MAIN.wait()(count, arguments, environment) })
}
