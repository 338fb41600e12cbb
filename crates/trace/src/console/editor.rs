//! The REPL on a terminal: line editing, history and completion.

use std::collections::VecDeque;
use std::fs::DirBuilder;
use std::io::{self, IsTerminal};
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{env, mem};

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::Hinter;
use rustyline::history::FileHistory;
use rustyline::validate::Validator;
use rustyline::{ColorMode, CompletionType, Config, Context, Helper};

use super::line::Line;
use super::{Link, write_now};

const HISTORY_LINES: usize = 1000;
/// How long Tab waits for a program that may be stopped.
const PATIENCE: Duration = Duration::from_secs(3);

/// The terminal's modes, as the user had them.
pub struct Terminal(libc::termios);

impl Terminal {
    pub fn of_user() -> Option<Terminal> {
        // SAFETY: zeros are a `termios`, and only that is written.
        unsafe {
            let mut modes = mem::zeroed();
            (io::stdout().is_terminal() && libc::tcgetattr(libc::STDIN_FILENO, &mut modes) == 0)
                .then_some(Terminal(modes))
        }
    }

    /// The program may have ended while a line was being edited.
    pub fn restore(&self, is_at_prompt: bool) {
        const END_BRACKETED_PASTE: &str = "\x1b[?2004l";
        if is_at_prompt {
            // SAFETY: the modes are only read.
            unsafe { libc::tcsetattr(libc::STDIN_FILENO, libc::TCSANOW, &self.0) };
            write_now(io::stdout(), &format!("{END_BRACKETED_PASTE}\n"));
        }
    }
}

fn lock(line: &Mutex<Line>) -> MutexGuard<'_, Line> {
    line.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Shows Python's output, and keeps it off the line that is being edited.
pub struct Screen {
    line: Arc<Mutex<Line>>,
    /// The start of a line that came during editing.
    held: String,
    /// What has been written since the last newline.
    tail: String,
}

impl Screen {
    pub fn show(&mut self, text: &str, is_at_prompt: bool) {
        self.held.push_str(text);
        let whole_lines = self.held.rfind('\n').map_or(0, |at| at + 1);
        if !is_at_prompt {
            write_now(io::stdout(), &self.held);
            if whole_lines > 0 {
                self.tail.clear();
            }
            self.tail.push_str(&mem::take(&mut self.held)[whole_lines..]);
        } else if whole_lines > 0 {
            let line = lock(&self.line);
            write_now(io::stdout(), &line.below(self.held.drain(..whole_lines).as_str()));
        }
    }

    /// Gives the prompt to draw. `input()` has written its own, and the editor clears that line.
    pub fn before_prompt(&mut self, prompt: &str) -> String {
        let tail = mem::take(&mut self.tail);
        if prompt.is_empty() {
            return tail;
        }
        if !tail.is_empty() {
            write_now(io::stdout(), "\n");
        }
        prompt.into()
    }
}

struct Completion {
    link: Arc<Link>,
    offers: Receiver<Vec<String>>,
    line: Arc<Mutex<Line>>,
}

impl Completer for Completion {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let text = &line[..at];
        if text.trim().is_empty() {
            return Ok((at, vec!["    ".into()]));
        }
        // An answer may have come too late for an earlier Tab.
        while self.offers.try_recv().is_ok() {}
        self.link.send(&["complete", text]);
        Ok(match self.offers.recv_timeout(PATIENCE).unwrap_or_default().split_first() {
            Some((word, offers)) if text.ends_with(word) => (at - word.len(), offers.into()),
            _ => (at, Vec::new()),
        })
    }
}

impl Helper for Completion {}
impl Validator for Completion {}

/// The editor asks this whenever the text changes.
impl Hinter for Completion {
    type Hint = String;

    fn hint(&self, text: &str, cursor: usize, _: &Context) -> Option<String> {
        lock(&self.line).text = Some((text.into(), cursor));
        None
    }
}

/// The editor asks this whenever the cursor moves, if colours are on.
impl Highlighter for Completion {
    fn highlight_char(&self, text: &str, cursor: usize, _: CmdKind) -> bool {
        lock(&self.line).text = Some((text.into(), cursor));
        false
    }
}

fn history_file() -> Option<PathBuf> {
    let state = env::var_os("XDG_STATE_HOME").filter(|it| !it.is_empty()).map(PathBuf::from);
    let folder = state.or_else(|| Some(env::home_dir()?.join(".local/state")))?.join("objrt");
    DirBuilder::new().recursive(true).mode(0o700).create(&folder).ok()?;
    Some(folder.join("history"))
}

pub struct Editor {
    link: Arc<Link>,
    lines: rustyline::Editor<Completion, FileHistory>,
    line: Arc<Mutex<Line>>,
    history: Option<PathBuf>,
    /// The rest of a paste or of a line from the history.
    waiting: VecDeque<String>,
}

impl Editor {
    pub fn new(
        link: Arc<Link>,
        offers: Receiver<Vec<String>>,
    ) -> rustyline::Result<(Editor, Screen)> {
        let config = Config::builder().max_history_size(HISTORY_LINES)?.auto_add_history(true);
        let config = config.completion_type(CompletionType::List).color_mode(ColorMode::Forced);
        let (mut lines, line) = (rustyline::Editor::with_config(config.build())?, Arc::default());
        lines.set_helper(Some(Completion { link: link.clone(), offers, line: Arc::clone(&line) }));
        let history = history_file();
        if let Some(path) = &history {
            let _ = lines.load_history(path);
        }
        let screen = Screen { line: line.clone(), held: String::new(), tail: String::new() };
        Ok((Editor { link, lines, line, history, waiting: VecDeque::new() }, screen))
    }

    fn read(&mut self, prompt: &str) -> rustyline::Result<String> {
        if self.waiting.is_empty() {
            lock(&self.line).prompt = prompt.into();
            let text = self.lines.readline(prompt);
            lock(&self.line).text = None;
            self.waiting.extend(text?.split('\n').map(String::from));
            if let Some(path) = &self.history {
                let _ = self.lines.append_history(path);
            }
        }
        Ok(self.waiting.pop_front().unwrap_or_default())
    }

    pub fn answer_all(mut self, asked: Receiver<String>) {
        for prompt in asked {
            match self.read(&prompt) {
                Ok(line) => self.link.answer(&["line", &line]),
                Err(ReadlineError::Interrupted) => self.link.answer(&["cancel"]),
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                    self.link.answer(&["cancel"]);
                }
                Err(_) => self.link.answer(&["end"]),
            }
        }
    }
}
