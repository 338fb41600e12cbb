//! The tables of `--count` and `--objects`, summed over threads and processes.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use objrt_trace_session::{Arena, Escaped};

use crate::options::Options;

/// A longer name pushes its row's columns aside.
const MAX_WIDTH: usize = 48;

/// Rows of `N` names and three figures.
struct Table<const N: usize> {
    names: [&'static str; N],
    figures: [&'static str; 3],
    /// The figure that is sorted by, unless the user has named one of them.
    usual_order: usize,
    rows: BTreeMap<[String; N], [u64; 3]>,
}

impl<const N: usize> Table<N> {
    fn write(
        self,
        out: &mut impl Write,
        options: &Options,
        show: impl Fn(usize, u64) -> String,
    ) -> io::Result<()> {
        let is_asked = |heading: &&str| heading.split(' ').next() == options.sort.as_deref();
        let order = self.figures.iter().position(is_asked).unwrap_or(self.usual_order);
        let mut rows = Vec::from_iter(self.rows);
        rows.sort_by_key(|(_, figures)| Reverse(figures[order]));
        rows.truncate(options.top);

        let widths: [usize; N] = std::array::from_fn(|column| {
            let lengths = rows.iter().map(|(names, _)| names[column].chars().count());
            lengths.max().unwrap_or(0).clamp("selector".len(), MAX_WIDTH)
        });
        let mut line = |names: [String; N], [first, second, third]: [String; 3]| {
            names
                .iter()
                .zip(widths)
                .try_for_each(|(name, width)| write!(out, "{name:width$}  "))?;
            writeln!(out, "{first:>10}  {second:>10}  {third:>10}")
        };
        line(self.names.map(String::from), self.figures.map(String::from))?;
        for (names, figures) in rows {
            line(names, std::array::from_fn(|column| show(column, figures[column])))?;
        }
        out.flush()
    }
}

/// `-[Class selector]` as `Class` and `-selector`.
fn split(name: &[u8]) -> Option<[String; 2]> {
    let [sign, b'[', inside @ .., b']'] = name else { return None };
    let space = inside.iter().rposition(|&byte| byte == b' ')?;
    let selector = [&[*sign], &inside[space + 1..]].concat();
    Some([&inside[..space], &selector].map(|part| Escaped(part).to_string()))
}

pub fn write_calls(
    out: &mut impl Write,
    arena: &Arena,
    options: &Options,
    nanoseconds_per_tick: f64,
) -> io::Result<()> {
    let mut rows = BTreeMap::<_, [u64; 3]>::new();
    for row in arena.rows() {
        let Some(names) = split(&row.name) else { continue };
        for (sum, part) in
            rows.entry(names).or_default().iter_mut().zip([row.calls, row.total, row.own])
        {
            *sum = sum.saturating_add(part);
        }
    }
    let nanoseconds = |ticks: u64| ticks as f64 * nanoseconds_per_tick;
    rows.retain(|_, &mut [_, total, _]| nanoseconds(total) >= options.min_time.as_nanos() as f64);
    let table = Table {
        names: ["class", "selector"],
        figures: ["calls", "total ms", "own ms"],
        usual_order: 2,
        rows,
    };
    table.write(out, options, |column, figure| match column {
        0 => figure.to_string(),
        _ => format!("{:.3}", nanoseconds(figure) / 1e6),
    })
}

pub fn write_objects(out: &mut impl Write, arena: &Arena, options: &Options) -> io::Result<()> {
    let mut rows = BTreeMap::<_, [u64; 3]>::new();
    for it in arena.populations() {
        let [made, alive, peak] = rows.entry([Escaped(&it.class).to_string()]).or_default();
        (*made, *alive) = (made.saturating_add(it.made), alive.saturating_add(it.alive));
        *peak = it.peak.max(*peak);
    }
    let table =
        Table { names: ["class"], figures: ["made", "alive", "peak"], usual_order: 1, rows };
    table.write(out, options, |_, figure| figure.to_string())
}
