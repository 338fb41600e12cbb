//! Whose failure it is when a process ends early. Each such end leaves fewer tests pending, or one
//! more function disabled, so a run always finishes.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::{io, mem};

use humantime::format_duration;
use signal_hook::low_level::signal_name;

use super::backtrace::Backtrace;
use super::{Run, Stage};
use crate::report::Failure;

impl Run<'_> {
    pub fn blame(&mut self, status: ExitStatus, has_timed_out: bool) -> io::Result<()> {
        let cause = match status.signal() {
            _ if has_timed_out => {
                format!("timed out after {}", format_duration(self.options.timeout))
            }
            Some(signal) => format!("crashed with {}", signal_name(signal).unwrap_or("a signal")),
            None => format!("exited with status {}", status.code().unwrap_or_default()),
        };
        let mut backtrace = mem::take(&mut self.process.backtrace);
        backtrace.resolve(self.program);
        let place = backtrace.users_frames().find_map(|frame| frame.place.clone());
        let failure = Failure { place, message: self.in_stage(&cause) + &backtrace.lines() };

        match &self.process.stage {
            Stage::Starting => self.blame_function(&backtrace, failure),
            Stage::SettingUp(suite) => self.fail_pending(&self.class_of(suite), failure),
            _ => {
                if !self.report.is_open() {
                    self.report.start_function("exit")?;
                }
                self.report.fail(failure)
            }
        }
    }

    /// The outermost of the user's, such as a `+load`. The next process does without it.
    fn blame_function(&mut self, backtrace: &Backtrace, failure: Failure) -> io::Result<()> {
        let culprit = backtrace.users_frames().next_back();
        match culprit.and_then(|it| it.function_offset).filter(|it| !self.disabled.contains(it)) {
            Some(offset) => self.disabled.push(offset),
            None if self.pending.is_some() => return self.fail_pending("", failure),
            None => self.pending = Some(Vec::new()),
        }
        self.report.start_function(culprit.map_or("start", |frame| &frame.name))?;
        self.report.fail(failure)
    }

    /// With its slash. A suite is named for its class, unless the class has made its own.
    fn class_of(&self, suite: &str) -> String {
        let classes =
            || self.pending.iter().flatten().flat_map(|it| it.split_inclusive('/').next());
        let named = classes().find(|class| class.strip_suffix('/') == Some(suite));
        named.or(classes().next()).unwrap_or_default().into()
    }

    fn fail_pending(&mut self, start: &str, mut failure: Failure) -> io::Result<()> {
        for name in self.pending.get_or_insert_default().extract_if(.., |it| it.starts_with(start))
        {
            self.report.start(&name)?;
            self.report.fail(failure.clone())?;
            // One backtrace is enough.
            failure.message.truncate(failure.message.find('\n').unwrap_or(failure.message.len()));
        }
        Ok(())
    }
}
