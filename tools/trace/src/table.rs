//! The table of `--count`: the counters of all threads and processes, by own time.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use objrt_trace_session::clock::Calibration;
use objrt_trace_session::{Arena, Escaped};

/// A longer name pushes its row's columns aside.
const MAX_WIDTH: usize = 48;

/// `-[Class selector]` as `Class` and `-selector`.
fn split(name: &[u8]) -> Option<[String; 2]> {
    let [sign, b'[', inside @ .., b']'] = name else { return None };
    let space = inside.iter().rposition(|&byte| byte == b' ')?;
    let selector = [&[*sign], &inside[space + 1..]].concat();
    Some([&inside[..space], &selector].map(|part| Escaped(part).to_string()))
}

pub fn write(out: &mut impl Write, counters: &Arena, calibration: &Calibration) -> io::Result<()> {
    let mut sums: BTreeMap<[String; 2], [u64; 3]> = BTreeMap::new();
    for row in counters.rows() {
        let Some(names) = split(&row.name) else { continue };
        let sum = sums.entry(names).or_default();
        for (sum, part) in sum.iter_mut().zip([row.calls, row.total, row.own]) {
            *sum = sum.saturating_add(part);
        }
    }
    let mut rows: Vec<_> = sums.into_iter().collect();
    rows.sort_by_key(|&(_, [.., own])| Reverse(own));

    let [left, right] = [0, 1].map(|column| {
        let lengths = rows.iter().map(|(names, _)| names[column].chars().count());
        lengths.max().unwrap_or(0).clamp("selector".len(), MAX_WIDTH)
    });
    let mut line = |class: &str, selector: &str, [calls, total, own]: [String; 3]| {
        writeln!(out, "{class:left$}  {selector:right$}  {calls:>10}  {total:>10}  {own:>10}")
    };
    line("class", "selector", ["calls", "total ms", "own ms"].map(String::from))?;
    let scale = calibration.nanoseconds_per_tick() / 1e6;
    let time = |ticks: u64| format!("{:.3}", ticks as f64 * scale);
    for ([class, selector], [calls, total, own]) in rows {
        line(&class, &selector, [calls.to_string(), time(total), time(own)])?;
    }
    out.flush()
}
