//! The picture of `--flame`: the stacks of all threads and processes, merged by name.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::os::unix::ffi::OsStrExt;

use inferno::flamegraph::{self, TextTruncateDirection};
use objrt_trace_session::{Arena, Escaped};

use crate::options::Options;

/// Keeps the file to about 2 MB. The narrowest frames give their time to their callers.
const MAX_FRAMES: usize = 6000;
/// Deeper calls do the same.
const MAX_DEPTH: usize = 200;
const MAX_NAME_CHARACTERS: usize = 200;

#[derive(Default)]
struct Node {
    parent: usize,
    depth: usize,
    name: usize,
    /// In ticks, with the calls inside.
    total: u64,
}

/// The nodes, each after its parent and the root first, and their names.
fn merge(arena: &Arena) -> (Vec<Node>, Vec<String>) {
    let (mut nodes, mut names) = (vec![Node::default()], Vec::new());
    let (mut by_number, mut by_place, mut by_text) =
        (HashMap::new(), HashMap::new(), HashMap::new());
    for stack in arena.stacks() {
        let parent: usize = by_number.get(&stack.parent).copied().unwrap_or(0);
        let name = *by_text.entry(stack.name).or_insert_with_key(|text| {
            // The folded form parts frames with a semicolon.
            let escaped = Escaped(text).to_string().replace(';', "\\x3b");
            names.push(escaped.chars().take(MAX_NAME_CHARACTERS).collect());
            names.len() - 1
        });
        let node = match nodes[parent].depth {
            MAX_DEPTH => parent,
            depth => *by_place.entry((parent, name)).or_insert_with(|| {
                nodes.push(Node { parent, depth: depth + 1, name, total: 0 });
                nodes.len() - 1
            }),
        };
        nodes[node].total = nodes[node].total.saturating_add(stack.own_ticks);
        by_number.insert(stack.number, node);
    }
    for index in (1..nodes.len()).rev() {
        let Node { parent, total, .. } = nodes[index];
        nodes[parent].total = nodes[parent].total.saturating_add(total);
    }
    (nodes, names)
}

/// A line of `outer;inner nanoseconds` for each frame that is drawn.
fn fold(arena: &Arena, options: &Options, nanoseconds_per_tick: f64) -> Vec<String> {
    let (nodes, names) = merge(arena);
    let nanoseconds = |ticks: u64| (ticks as f64 * nanoseconds_per_tick) as u128;
    let mut drawn = Vec::from_iter(1..nodes.len());
    drawn.retain(|&index| nanoseconds(nodes[index].total) >= options.min_time.as_nanos().max(1));
    // The sort is stable, so a parent comes before its children, which are no wider.
    drawn.sort_by_key(|&index| std::cmp::Reverse(nodes[index].total));
    drawn.truncate(MAX_FRAMES);

    let mut own: HashMap<usize, u64> =
        drawn.iter().map(|&index| (index, nodes[index].total)).collect();
    for node in drawn.iter().map(|&index| &nodes[index]) {
        own.entry(node.parent).and_modify(|ticks| *ticks = ticks.saturating_sub(node.total));
    }
    let line = |index: usize| {
        let path =
            std::iter::successors(Some(index), |&it| Some(nodes[it].parent).filter(|&it| it != 0));
        let mut frames: Vec<&str> = path.map(|it| &*names[nodes[it].name]).collect();
        frames.reverse();
        format!("{} {}", frames.join(";"), nanoseconds(own[&index]))
    };
    drawn.iter().copied().map(line).collect()
}

pub fn write(
    file: File,
    arena: &Arena,
    options: &Options,
    nanoseconds_per_tick: f64,
) -> io::Result<()> {
    let mut lines = fold(arena, options, nanoseconds_per_tick);
    if lines.is_empty() {
        lines.push("no traced calls 1".into());
    }
    let mut style = flamegraph::Options::default();
    style.title = Escaped(options.program.as_bytes()).to_string();
    (style.count_name, style.name_type) = ("ns".into(), "Method:".into());
    (style.deterministic, style.min_width) = (true, 0.0);
    style.text_truncate_direction = TextTruncateDirection::Right;
    let mut out = BufWriter::new(file);
    flamegraph::from_lines(&mut style, lines.iter().map(String::as_str), &mut out)?;
    out.flush()
}
