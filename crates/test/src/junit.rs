//! The results as JUnit XML, with a suite for each class.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use crate::report::Test;
use crate::text::on_one_line;

type Xml = Writer<BufWriter<File>>;

pub fn write(file: File, tests: &[Test]) -> io::Result<()> {
    let mut classes = BTreeMap::<&str, Vec<&Test>>::new();
    for test in tests {
        classes.entry(&test.class).or_default().push(test);
    }
    let mut xml = Writer::new_with_indent(BufWriter::new(file), b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    write_group(&mut xml, "testsuites", "All tests", &Vec::from_iter(tests), |xml| {
        classes.iter().try_for_each(|(class, tests)| {
            write_group(xml, "testsuite", class, tests, |xml| {
                tests.iter().try_for_each(|test| write_test(xml, test))
            })
        })
    })?;
    let mut file = xml.into_inner();
    writeln!(file)?;
    file.flush()
}

fn write_group(
    xml: &mut Xml,
    tag: &str,
    name: &str,
    tests: &[&Test],
    contents: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    let count = |tag| tests.iter().filter(|test| verdict(test) == Some(tag)).count().to_string();
    let time: f64 = tests.iter().map(|test| test.time.as_secs_f64()).sum();
    xml.create_element(tag)
        .with_attributes([("name", name), ("tests", &tests.len().to_string())])
        .with_attributes([("failures", &*count("failure")), ("errors", "0")])
        .with_attributes([("skipped", &*count("skipped")), ("time", &format!("{time:.3}"))])
        .write_inner_content(contents)?;
    Ok(())
}

fn verdict(test: &Test) -> Option<&'static str> {
    if test.has_failed() { Some("failure") } else { test.is_skipped().then_some("skipped") }
}

fn write_test(xml: &mut Xml, test: &Test) -> io::Result<()> {
    let time = format!("{:.3}", test.time.as_secs_f64());
    let attributes = [("classname", &*test.class), ("name", &test.method), ("time", &time)];
    xml.create_element("testcase").with_attributes(attributes).write_inner_content(|xml| {
        if let Some(tag) = verdict(test) {
            let summary = test.failures.first().map(|it| &it.message).or(test.skip_reason.as_ref());
            let summary = on_one_line(summary.and_then(|it| it.lines().next()).unwrap_or_default());
            let details = Vec::from_iter(test.failures.iter().map(|it| test.describe(it)));
            let element = xml.create_element(tag).with_attribute(("message", &*summary));
            element.write_text_content(BytesText::new(&details.join("\n")))?;
        }
        if !test.output.is_empty() {
            xml.create_element("system-out").write_text_content(BytesText::new(&test.output))?;
        }
        Ok(())
    })?;
    Ok(())
}
