//! The results, which are printed as they come. Each line of the tests' own output is marked, so
//! that none can be taken for a result.

use std::io::{self, Write};
use std::mem;
use std::time::{Duration, Instant};

use crate::text::{on_one_line, visible};

/// Of one test's output in the XML, and of one line before it is broken.
const MOST_BYTES: usize = 1 << 20;

#[derive(Clone)]
pub struct Failure {
    /// A file and a line.
    pub place: Option<String>,
    pub message: String,
}

#[derive(Default)]
pub struct Test {
    pub class: String,
    pub method: String,
    /// As in `-[Class method]`.
    title: String,
    pub failures: Vec<Failure>,
    pub skip_reason: Option<String>,
    pub time: Duration,
    pub output: String,
}

#[derive(Default)]
pub struct Report {
    pub tests: Vec<Test>,
    /// Its verdict waits until something else starts, since its class's `+tearDown` may yet fail.
    open: Option<Test>,
    running_since: Option<Instant>,
    /// Those of a `+setUp`, which go to the test that follows.
    early_failures: Vec<Failure>,
    unfinished_line: Vec<u8>,
    /// Then the standard output has nothing but names.
    only_lists: bool,
}

impl Test {
    pub fn has_failed(&self) -> bool {
        !self.failures.is_empty()
    }

    pub fn is_skipped(&self) -> bool {
        self.skip_reason.is_some() && !self.has_failed()
    }

    /// Further lines of the message are indented.
    pub fn describe(&self, failure: &Failure) -> String {
        let place = on_one_line(failure.place.as_deref().unwrap_or("<unknown>:0"));
        let message = visible(&failure.message).replace('\n', "\n    ");
        format!("{place}: error: {} : {message}", self.title)
    }
}

impl Report {
    pub fn new(only_lists: bool) -> Report {
        Report { only_lists, ..Report::default() }
    }

    pub fn list(&self, names: &[String]) -> io::Result<()> {
        names.iter().try_for_each(|name| writeln!(io::stdout(), "{}", on_one_line(name)))
    }

    /// Takes `Class/method`.
    pub fn start(&mut self, name: &str) -> io::Result<()> {
        let (class, method) = name.split_once('/').unwrap_or((name, ""));
        self.open(class, method, &format!("-[{class} {method}]"))
    }

    /// Counts as a test what has failed outside any, such as `+[Class load]`.
    pub fn start_function(&mut self, name: &str) -> io::Result<()> {
        let method = name.strip_prefix("+[").and_then(|it| it.strip_suffix(']')?.split_once(' '));
        let (class, method) = method.unwrap_or(("Tests", name));
        self.open(class, method, name)
    }

    fn open(&mut self, class: &str, method: &str, title: &str) -> io::Result<()> {
        self.close()?;
        let [class, method, title] = [class, method, title].map(on_one_line);
        self.open = Some(Test { class, method, title, ..Test::default() });
        self.running_since = Some(Instant::now());
        mem::take(&mut self.early_failures).into_iter().try_for_each(|failure| self.fail(failure))
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub fn fail(&mut self, failure: Failure) -> io::Result<()> {
        self.end_line()?;
        let Some(test) = &mut self.open else {
            self.early_failures.push(failure);
            return Ok(());
        };
        let line = test.describe(&failure);
        test.failures.push(failure);
        self.print(&line)
    }

    pub fn skip(&mut self, reason: &str) {
        if let Some(test) = &mut self.open {
            test.skip_reason = Some(on_one_line(reason));
        }
    }

    pub fn stop_clock(&mut self) {
        if let (Some(test), Some(start)) = (&mut self.open, self.running_since.take()) {
            test.time = start.elapsed();
        }
    }

    pub fn close(&mut self) -> io::Result<()> {
        self.end_line()?;
        self.stop_clock();
        let Some(test) = self.open.take() else { return Ok(()) };
        let (name, time) = (format!("{}/{}", test.class, test.method), test.time.as_secs_f64());
        self.print(&match &test.skip_reason {
            _ if test.has_failed() => format!("FAIL {name} ({time:.3}s)"),
            Some(reason) => format!("skip {name}: {reason}"),
            None => format!("ok   {name} ({time:.3}s)"),
        })?;
        self.tests.push(test);
        Ok(())
    }

    pub fn add_output(&mut self, bytes: &[u8]) -> io::Result<()> {
        for part in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.unfinished_line.extend(part);
            if part.ends_with(b"\n") || self.unfinished_line.len() > MOST_BYTES {
                self.end_line()?;
            }
        }
        Ok(())
    }

    fn end_line(&mut self) -> io::Result<()> {
        if self.unfinished_line.is_empty() {
            return Ok(());
        }
        let line = visible(&String::from_utf8_lossy(&mem::take(&mut self.unfinished_line)));
        let line = line.trim_end_matches('\n');
        if let Some(test) = self.open.as_mut().filter(|test| test.output.len() < MOST_BYTES) {
            test.output += &format!("{line}\n");
            if test.output.len() >= MOST_BYTES {
                test.output += "(The rest is left out.)\n";
            }
        }
        self.print(&format!("   | {line}"))
    }

    pub fn print_totals(&self) -> io::Result<()> {
        let failed = self.tests.iter().filter(|test| test.has_failed()).count();
        let skipped = self.tests.iter().filter(|test| test.is_skipped()).count();
        let passed = self.tests.len() - failed - skipped;
        let skipped = if skipped > 0 { format!(", {skipped} skipped") } else { String::new() };
        self.print(&format!("{passed} passed, {failed} failed{skipped}"))
    }

    fn print(&self, line: &str) -> io::Result<()> {
        if self.only_lists {
            writeln!(io::stderr(), "{line}")
        } else {
            writeln!(io::stdout(), "{line}")
        }
    }
}
