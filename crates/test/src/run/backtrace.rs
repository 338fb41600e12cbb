//! Where the test program was when it ended. The host names methods and exported functions, and
//! binutils' addr2line adds the program's other functions, and its lines.

use std::env;
use std::path::Path;
use std::process::Command;

use super::host::Event;

#[derive(Default)]
pub struct Frame {
    /// Empty for the program itself.
    image: String,
    offset: u64,
    pub function_offset: Option<u64>,
    pub name: String,
    is_method: bool,
    /// A file and a line.
    pub place: Option<String>,
}

/// The innermost frame is first.
#[derive(Default)]
pub struct Backtrace(Vec<Frame>);

impl Backtrace {
    pub fn add(&mut self, event: Event) {
        let Event { kind, file, number, text } = event;
        let index = if kind == "method" { number as usize } else { self.0.len().saturating_sub(1) };
        match (&*kind, self.0.get_mut(index)) {
            ("method", Some(frame)) => (frame.name, frame.is_method) = (text, true),
            ("function", Some(frame)) => frame.function_offset = Some(number),
            _ => self.0.push(Frame { image: file, offset: number, name: text, ..Frame::default() }),
        }
    }

    /// Also drops the frames of the host and of XCTest that led to the user's code.
    pub fn resolve(&mut self, program: &Path) {
        self.0.retain(|frame| !frame.image.ends_with("libobjrt-test-host.so"));
        let frames = Vec::from_iter(self.0.iter_mut().filter(|frame| frame.image.is_empty()));
        let mut command = Command::new("addr2line");
        command.args(["--functions", "--demangle", "-e"]).arg(program);
        command.args(frames.iter().map(|frame| format!("{:#x}", frame.offset)));
        let output = command.output().map(|it| it.stdout).unwrap_or_default();
        let output = String::from_utf8_lossy(&output);
        let lines = Vec::from_iter(output.lines());
        for (frame, &[name, place]) in frames.into_iter().zip(lines.as_chunks().0) {
            if !frame.is_method && name != "??" {
                frame.name = name.trim_start_matches('\u{1}').into();
            }
            frame.place = source_line(place);
        }
        if let Some(last) = self.0.iter().rposition(Frame::is_users) {
            self.0.truncate(last + 1);
        }
    }

    pub fn users_frames(&self) -> impl DoubleEndedIterator<Item = &Frame> {
        self.0.iter().filter(|frame| frame.is_users())
    }

    pub fn lines(&self) -> String {
        let line = |frame: &Frame| {
            let image =
                frame.image.rsplit('/').next().filter(|it| !it.is_empty()).unwrap_or("Tests");
            match (&*frame.name, &frame.place) {
                ("", _) => format!("\nfrom {image}+{:#x}", frame.offset),
                (name, Some(place)) => format!("\nfrom {name} ({place})"),
                (name, None) => format!("\nfrom {name} ({image})"),
            }
        };
        self.0.iter().map(line).collect()
    }
}

impl Frame {
    /// The program also has the C library's start, and what objrt-cc adds.
    fn is_users(&self) -> bool {
        self.image.is_empty()
            && (self.is_method || self.place.is_some() && !self.name.starts_with("objrt_"))
    }
}

/// From the current folder, if it is inside that.
fn source_line(place: &str) -> Option<String> {
    let (file, line) = place.split(" (discriminator").next()?.rsplit_once(':')?;
    let line = line.parse::<u32>().ok().filter(|&line| line > 0)?;
    let (file, here) = (Path::new(file), env::current_dir().unwrap_or_default());
    Some(format!("{}:{line}", file.strip_prefix(here).unwrap_or(file).display()))
}
