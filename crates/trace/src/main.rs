//! objrt-trace: puts the tracing library into a new or a running program, and writes out what it reports.

mod advice;
mod attach;
mod chrome;
mod console;
mod flame;
mod interface;
mod launch;
mod options;
mod python;
mod record;
mod signals;
mod slow_calls;
mod table;
mod tree;

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{self, Child, ExitStatus};
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use objrt_trace_session::clock::Calibration;
use objrt_trace_session::{BAD_OPTIONS, Escaped, FAILURE, Session};

use crate::attach::{Attachment, Interrupts};
use crate::chrome::Chrome;
use crate::console::{Channel, Console};
use crate::options::Options;
use crate::record::Recorder;
use crate::signals::Signals;
use crate::tree::Tree;

/// Why the program was not run, or its trace not written.
struct Failure {
    status: i32,
    reason: String,
}

impl Failure {
    fn new(reason: impl Display) -> Failure {
        Failure { status: FAILURE, reason: reason.to_string() }
    }

    fn of_file(verb: &str, path: impl AsRef<Path>, error: impl Display) -> Failure {
        let path = Escaped(path.as_ref().as_os_str().as_bytes());
        Failure::new(format_args!("cannot {verb} {path}: {error}"))
    }
}

fn say(message: impl Display) {
    let _ = io::stderr().write_all(format!("objrt-trace: {message}\n").as_bytes());
}

fn create(path: &Path) -> Result<File, Failure> {
    File::create(path).map_err(|error| Failure::of_file("write", path, error))
}

/// A program that has just been started, or one that is yet to be touched.
enum Program {
    New(Result<Child, Failure>, Signals),
    /// With the session's memory.
    Running(i32, Interrupts, OwnedFd),
}

impl Program {
    /// Comes before any thread is started, since it blocks signals, and since glibc then takes one
    /// that the program is to inherit as it was.
    fn prepare(options: &Options) -> Result<(Program, &'static Session), Failure> {
        let failure = |error| Failure::new(format_args!("cannot start tracing: {error}"));
        if let Some(process) = options.process {
            let interrupts = Interrupts::intercept()?;
            let (session, memory) = Session::create_file(&options.settings).map_err(failure)?;
            return Ok((Program::Running(process, interrupts, memory), session));
        }
        let (session, address) = Session::create(&options.settings).map_err(failure)?;
        let mut command = launch::command(options, &address)?;
        let signals = Signals::intercept(&mut command);
        Ok((Program::New(launch::spawn(&mut command), signals), session))
    }

    /// Returns when the program ends, or the tracer has left it.
    fn watch(
        self,
        options: &Options,
        session: &Session,
        channel: Option<Channel>,
    ) -> Result<ExitStatus, Failure> {
        let settings = &options.settings;
        let start_console = |channel: Option<Channel>| {
            channel.map(|it| Console::start(it, settings)).transpose().map_err(Failure::new)
        };
        match self {
            Program::New(child, signals) => {
                let child = child?;
                let console = start_console(channel)?;
                let status = signals.pass_on(child, console.as_ref(), || session.seen.note_end());
                if let Some(console) = console {
                    console.finish(false);
                }
                status.map_err(Failure::new)
            }
            Program::Running(process, interrupts, memory) => {
                let mut descriptors = vec![memory.as_fd()];
                descriptors.extend(channel.as_ref().map(|it| it.theirs.as_fd()));
                let attachment = Attachment::begin(process, interrupts, &descriptors);
                let attachment =
                    attachment.map_err(|failure| match session.seen.fault.load(Relaxed) {
                        true => Failure { status: BAD_OPTIONS, ..failure },
                        false => failure,
                    })?;
                let is_watching =
                    settings.traces_calls() || settings.shows_exceptions || settings.counts_objects;
                let has_hooks = !settings.returns.is_empty()
                    || settings.script.is_some() && !settings.keeps_hooks;
                let console = start_console(channel)?;
                let goes_on = console.as_ref().is_none_or(|it| {
                    attachment.stay_for(it) && !it.has_failed() && !settings.has_repl()
                });
                if goes_on && (is_watching || has_hooks) {
                    say(format_args!("attached to process {process}; Ctrl-C leaves it running"));
                    attachment.stay();
                }
                let has_failed = console.is_some_and(|it| it.finish(true));
                attachment.leave();
                Ok(ExitStatus::from_raw(i32::from(has_failed) << 8))
            }
        }
    }
}

fn trace(mut options: Options) -> Result<ExitStatus, Failure> {
    let channel = Channel::open(&mut options.settings).map_err(Failure::new)?;
    let (options, settings) = (&options, &options.settings);
    let mut text: BufWriter<Box<dyn Write + Send>> = BufWriter::with_capacity(
        1 << 16,
        match &options.output {
            Some(path) => Box::new(create(path)?),
            None if settings.lists => Box::new(io::stdout()),
            None => Box::new(io::stderr()),
        },
    );
    let chrome = options.chrome.as_deref().map(create).transpose()?.map(Chrome::new);
    let flame = options.flame.as_deref().map(create).transpose()?;
    let tree = slow_calls::only(options.min_time, Tree::new(&mut text, options.shows_tree));
    let mut recorder = Recorder::new(tree, chrome.map(|it| slow_calls::only(options.min_time, it)));

    let (program, session) = Program::prepare(options)?;
    let calibration = Calibration::start(settings.has_cycle_counter);
    let status = thread::scope(|scope| {
        scope.spawn(|| session.ring.read(|batch| recorder.take(batch)));
        let status = program.watch(options, session, channel);
        session.ring.close();
        status
    });
    let record::Outcome { mut text_written, chrome_written, untraced } = recorder.finish();
    let status = status?;

    let (arena, tick) = (&session.arena, calibration.nanoseconds_per_tick());
    if settings.counts {
        text_written =
            text_written.and_then(|()| table::write_calls(&mut text, arena, options, tick));
    }
    if settings.counts_objects {
        text_written = text_written.and_then(|()| table::write_objects(&mut text, arena, options));
    }
    let flame_written = flame.map_or(Ok(()), |file| flame::write(file, arena, options, tick));
    advice::give(options, session, &untraced);
    if settings.is_attached {
        session.discard();
    }
    let mut is_whole = true;
    let results = [
        (text_written, &options.output),
        (chrome_written, &options.chrome),
        (flame_written, &options.flame),
    ];
    for (result, path) in results {
        // A reader that has seen enough, such as head(1), is no failure.
        if let Some(error) = result.err().filter(|e| e.kind() != io::ErrorKind::BrokenPipe) {
            say(Failure::of_file("write", path.as_deref().unwrap_or("stderr".as_ref()), error)
                .reason);
            is_whole = false;
        }
    }
    if !is_whole && status.success() {
        return Err(Failure::new("the trace is incomplete"));
    }
    // The fault may have been in a child, whose status the program ignored.
    let has_failed = status.success() && session.seen.fault.load(Relaxed);
    Ok(if has_failed { ExitStatus::from_raw(1 << 8) } else { status })
}

fn main() {
    match Options::parse().and_then(trace) {
        Ok(status) => signals::end_as(status),
        Err(Failure { status, reason }) => {
            say(reason);
            process::exit(status)
        }
    }
}
