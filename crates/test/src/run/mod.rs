//! Runs the tests in one process, as Xcode does. If that ends early, whatever was running fails,
//! and a new process runs the rest.

mod backtrace;
mod blame;
mod host;

use std::mem;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use self::backtrace::Backtrace;
use self::host::{Event, Host, News};
use crate::options::Options;
use crate::report::{Failure, Report};

#[derive(Default, PartialEq)]
enum Stage {
    /// In `+load`, or finding the tests.
    #[default]
    Starting,
    /// In the `+setUp` of the suite with this name.
    SettingUp(String),
    Testing,
    /// In a `+tearDown`, or between tests. What goes wrong is the last test's failure.
    AfterTest,
    Exiting,
}

struct Run<'a> {
    program: &'a Path,
    options: &'a Options,
    report: Report,
    /// The chosen tests that have not started. None until a process has listed them.
    pending: Option<Vec<String>>,
    /// The offsets of the functions that have ended a start.
    disabled: Vec<u64>,
    process: Process,
}

/// What is known of the current process.
#[derive(Default)]
struct Process {
    stage: Stage,
    offered: Vec<String>,
    /// The pending tests that it has yet to offer.
    wanted: Vec<String>,
    backtrace: Backtrace,
}

pub fn run(program: &Path, options: &Options) -> Result<Report> {
    let (report, process) = (Report::new(options.only_lists), Process::default());
    let mut run = Run { program, options, report, pending: None, disabled: Vec::new(), process };
    while run.pending.as_ref().is_none_or(|names| !names.is_empty()) {
        run.follow_process()?;
    }
    Ok(run.report)
}

impl Run<'_> {
    fn follow_process(&mut self) -> Result<()> {
        let mut host = Host::start(self.program, &self.disabled, self.options.timeout)
            .with_context(|| format!("cannot run {}", self.program.display()))?;
        let wanted = self.pending.clone().unwrap_or_default();
        self.process = Process { wanted, ..Process::default() };
        let status = loop {
            match host.next()? {
                News::Output(bytes) => self.report.add_output(&bytes)?,
                News::Event(event) if ["frame", "function", "method"].contains(&&*event.kind) => {
                    host.expect_end();
                    self.process.backtrace.add(event);
                }
                News::Event(event) => {
                    let is_step = event.kind != "issue";
                    let answer = self.handle(event)?;
                    if is_step {
                        host.restart_clock();
                    }
                    host.answer(answer);
                }
                News::Ended(status) => break status,
            }
        };
        if self.process.stage != Stage::Exiting || !status.success() {
            self.blame(status, host.has_timed_out)?;
        }
        if self.process.stage == Stage::Exiting {
            for name in self.pending.replace(Vec::new()).unwrap_or_default() {
                self.report.start(&name)?;
                self.report.skip("Its suite did not run it");
            }
        }
        Ok(self.report.close()?)
    }

    /// Gives the answer for the host.
    fn handle(&mut self, event: Event) -> Result<bool> {
        let Event { kind, file, number, text } = event;
        match &*kind {
            "case" => return Ok(self.choose(text)),
            "ready" => return self.begin(),
            "suite" => {
                self.report.close()?;
                self.process.stage = Stage::SettingUp(text);
            }
            "start" => {
                remove_one(self.pending.get_or_insert_default(), &text);
                self.report.start(&text)?;
                self.process.stage = Stage::Testing;
            }
            "issue" => {
                let place = (!file.is_empty()).then(|| format!("{file}:{number}"));
                self.report.fail(Failure { place, message: self.in_stage(&text) })?;
            }
            "skip" => self.report.skip(&text),
            "finish" => {
                self.report.stop_clock();
                self.process.stage = Stage::AfterTest;
            }
            "done" => self.process.stage = Stage::Exiting,
            _ => bail!("the test program does not match this objrt-test: run `make gnustep` again"),
        }
        Ok(true)
    }

    fn choose(&mut self, name: String) -> bool {
        if self.pending.is_some() {
            return remove_one(&mut self.process.wanted, &name);
        }
        let is_chosen = self.passes_filters(&name);
        self.process.offered.push(name);
        is_chosen
    }

    fn passes_filters(&self, name: &str) -> bool {
        self.options.filters.is_empty() || self.options.filters.iter().any(|it| it.matches(name))
    }

    /// Whether the tests are to be run.
    fn begin(&mut self) -> Result<bool> {
        self.process.stage = Stage::SettingUp(String::new());
        if self.pending.is_some() {
            return Ok(true);
        }
        let mut names = mem::take(&mut self.process.offered);
        // Otherwise the tests may be missing because of a failure that has been reported.
        if self.disabled.is_empty() {
            ensure!(!names.is_empty(), "there is no test: no subclass of XCTestCase has one");
            for filter in &self.options.filters {
                let matches = names.iter().any(|name| filter.matches(name));
                ensure!(matches, "--filter '{filter}' matches no test's Class/method: see --list");
            }
        }
        names.retain(|name| self.passes_filters(name));
        if self.options.only_lists {
            self.report.list(&mem::take(&mut names))?;
        }
        Ok(!self.pending.insert(names).is_empty())
    }

    fn in_stage(&self, message: &str) -> String {
        match self.process.stage {
            Stage::Starting | Stage::Testing => message.into(),
            Stage::SettingUp(_) => format!("in +setUp: {message}"),
            Stage::AfterTest => format!("after the test, or in +tearDown: {message}"),
            Stage::Exiting => format!("after the last test: {message}"),
        }
    }
}

/// Tests that a class makes at run time can share a name.
fn remove_one(names: &mut Vec<String>, name: &str) -> bool {
    names.iter().position(|it| it == name).map(|index| names.remove(index)).is_some()
}
