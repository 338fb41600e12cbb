//! The user's end of the channel to the program's Python: it shows what that prints, and answers
//! when that asks for a line.
//!
//! A message is a line of JSON, a list of strings. python/objrt/_channel.py has the other end.
//!
//! | the program sends | the tracer sends |
//! |---|---|
//! | `out TEXT`, `err TEXT` | `interrupt`, for Ctrl-C while a statement runs |
//! | `ask PROMPT` | `line TEXT`, `cancel` or `end`, after any number of `complete TEXT` |
//! | `completions WORD OFFER...` | |
//! | `exiting`, as it waits in `exit` | |
//! | `done` or `failed`, when the script and the input have ended | |

mod editor;
mod line;

use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use objrt_trace_session::Settings;

use self::editor::{Editor, Screen, Terminal};
use crate::say;

/// How long Python may take to remove its hooks.
const PATIENCE: Duration = Duration::from_secs(5);
/// A shell script that runs before the program may use the low descriptors.
const LOWEST_DESCRIPTOR: i32 = 100;

pub struct Channel {
    ours: UnixStream,
    pub theirs: OwnedFd,
}

impl Channel {
    /// Nothing if the settings need none. A program that is to be started inherits its end, and the
    /// settings get the number.
    pub fn open(settings: &mut Settings) -> io::Result<Option<Channel>> {
        if settings.script.as_ref().is_none_or(|it| !it.has_repl && !settings.is_attached) {
            return Ok(None);
        }
        let (ours, theirs) = UnixStream::pair()?;
        if settings.is_attached {
            return Ok(Some(Channel { ours, theirs: theirs.into() }));
        }
        // SAFETY: the descriptor is open.
        let copy = |lowest: i32| unsafe { libc::fcntl(theirs.as_raw_fd(), libc::F_DUPFD, lowest) };
        let number = [LOWEST_DESCRIPTOR, 3].into_iter().map(copy).find(|&it| it >= 0);
        let number = number.ok_or_else(io::Error::last_os_error)?;
        settings.channel = Some(number);
        // SAFETY: the descriptor is new.
        Ok(Some(Channel { ours, theirs: unsafe { OwnedFd::from_raw_fd(number) } }))
    }
}

/// What the threads share.
struct Link {
    socket: UnixStream,
    sending: Mutex<()>,
    /// The program waits for a line.
    is_asking: AtomicBool,
    /// The script and the input have ended, or the tracer is leaving.
    is_over: AtomicBool,
    has_failed: AtomicBool,
}

impl Link {
    /// The listener notices if the program has gone.
    fn send(&self, words: &[&str]) {
        let _turn = self.sending.lock().unwrap_or_else(PoisonError::into_inner);
        let _ = (&self.socket).write_all(format!("{}\n", serde_json::json!(words)).as_bytes());
    }

    fn answer(&self, words: &[&str]) {
        self.is_asking.store(false, SeqCst);
        self.send(words);
    }
}

pub struct Console {
    link: Arc<Link>,
    terminal: Option<Terminal>,
    has_repl: bool,
    over: PipeReader,
    /// Is disconnected when the channel has ended and all has been shown.
    drained: Receiver<()>,
}

impl Console {
    /// Signals must have been blocked, since this starts threads.
    pub fn start(
        Channel { ours: socket, .. }: Channel,
        settings: &Settings,
    ) -> io::Result<Console> {
        let [is_asking, is_over, has_failed] = Default::default();
        let link =
            Arc::new(Link { socket, sending: Mutex::new(()), is_asking, is_over, has_failed });
        let ((prompts, asked), (completions, offers)) = (channel(), channel());
        let ((over, until_over), (until_drained, drained)) = (io::pipe()?, channel());
        let terminal = Terminal::of_user().filter(|_| settings.has_repl());
        let mut screen = None;
        if terminal.is_some() {
            let (editor, its_screen) =
                Editor::new(link.clone(), offers).map_err(io::Error::other)?;
            screen = Some(its_screen);
            thread::spawn(move || editor.answer_all(asked));
        } else {
            let link = link.clone();
            thread::spawn(move || answer_from_stdin(&link, asked));
        }
        let listener = Listener {
            link: link.clone(),
            screen,
            prompts,
            completions,
            until_over: Some(until_over),
            waits_for_program: !settings.is_attached,
        };
        thread::spawn(move || {
            listener.listen();
            drop(until_drained);
        });
        Ok(Console { link, terminal, has_repl: settings.has_repl(), over, drained })
    }

    /// Gives Ctrl-C to the REPL, unless there is none, or it is over or waits for a pipe.
    pub fn interrupt(&self) -> bool {
        let Link { is_asking, is_over, .. } = &*self.link;
        let is_taken = self.has_repl
            && !is_over.load(SeqCst)
            && (self.terminal.is_some() || !is_asking.load(SeqCst));
        if is_taken {
            self.link.send(&["interrupt"]);
        }
        is_taken
    }

    /// Hangs up when the script and the input have ended.
    pub fn over(&self) -> BorrowedFd<'_> {
        self.over.as_fd()
    }

    pub fn has_failed(&self) -> bool {
        self.link.has_failed.load(SeqCst)
    }

    /// Shows the rest. A program that lives on is first told to remove Python's hooks. Gives
    /// whether Python has failed, or was cut short in a script.
    pub fn finish(self, lives_on: bool) -> bool {
        let is_cut_short = !self.link.is_over.swap(true, SeqCst) && !self.has_repl;
        let _ = self.link.socket.shutdown(if lives_on { Shutdown::Write } else { Shutdown::Both });
        if lives_on && self.drained.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
            say("the program's Python does not answer. It will leave when it can run");
            let _ = self.link.socket.shutdown(Shutdown::Both);
        }
        let _ = self.drained.recv();
        if let Some(terminal) = &self.terminal {
            terminal.restore(self.link.is_asking.load(SeqCst));
        }
        is_cut_short || self.has_failed()
    }
}

fn answer_from_stdin(link: &Link, asked: Receiver<String>) {
    for _ in asked {
        let mut line = Vec::new();
        match io::stdin().lock().read_until(b'\n', &mut line) {
            Ok(1..) => {
                let line = String::from_utf8_lossy(&line);
                link.answer(&[
                    "line",
                    line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']),
                ]);
            }
            _ => link.answer(&["end"]),
        }
    }
}

struct Listener {
    link: Arc<Link>,
    screen: Option<Screen>,
    prompts: Sender<String>,
    completions: Sender<Vec<String>>,
    until_over: Option<PipeWriter>,
    /// The tracer will stay after the REPL, for a program that runs on.
    waits_for_program: bool,
}

impl Listener {
    fn listen(mut self) {
        let link = self.link.clone();
        for line in BufReader::new(&link.socket).lines().map_while(Result::ok) {
            let words: Vec<String> = serde_json::from_str(&line).unwrap_or_default();
            if let Some((kind, words)) = words.split_first() {
                self.take(kind, words);
            }
        }
        if !link.is_over.swap(true, SeqCst) {
            link.has_failed.store(true, SeqCst);
            let text = "objrt-trace: Python has gone: the program has ended, or has closed its descriptors\n";
            self.take("err", &[text.into()]);
        }
    }

    fn take(&mut self, kind: &str, words: &[String]) {
        match (kind, words, &mut self.screen) {
            ("out" | "err", [text], Some(screen)) => {
                screen.show(text, self.link.is_asking.load(SeqCst));
            }
            ("out", [text], None) => write_now(io::stdout(), text),
            ("err", [text], None) => write_now(io::stderr(), text),
            ("ask", [prompt], screen) => {
                let prompt =
                    screen.as_mut().map_or_else(String::new, |it| it.before_prompt(prompt));
                self.link.is_asking.store(true, SeqCst);
                let _ = self.prompts.send(prompt);
            }
            ("completions", ..) => _ = self.completions.send(words.into()),
            ("exiting", _, Some(screen)) => {
                let text = "objrt-trace: the program is exiting, and waits for the REPL; Ctrl-D ends both\n";
                screen.show(text, self.link.is_asking.load(SeqCst));
                self.waits_for_program = false;
            }
            ("done" | "failed", _, screen) => {
                self.link.has_failed.store(kind == "failed", SeqCst);
                self.link.is_over.store(true, SeqCst);
                if screen.is_some() && self.waits_for_program {
                    say("the REPL has ended; the program runs to its own end, or until Ctrl-C");
                }
                self.until_over = None;
            }
            _ => {}
        }
    }
}

/// A reader that has gone is no reason to stop the program.
fn write_now(mut stream: impl Write, text: &str) {
    let _ = stream.write_all(text.as_bytes()).and_then(|()| stream.flush());
}
