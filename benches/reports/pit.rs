//! PIT reports in which, as in real ones, the mutants of a method are run by the same tests.

use std::fs::File;
use std::hint::black_box;
use std::io::{BufReader, BufWriter, Write};
use std::path::Path;

use quick_xml::events::Event;
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

const TESTS: usize = 5_000;
const MUTANTS_PER_METHOD: usize = 12;
const METHODS_PER_CLASS: usize = 15;
const MUTATORS: [(&str, &str); 3] = [
    ("MathMutator", "Replaced integer addition with subtraction"),
    ("NegateConditionalsMutator", "negated conditional"),
    ("VoidMethodCallMutator", "removed call to org/example/shop/Ledger::&#60;init&#62;"),
];

/// Few mutants with long lists: the names of tests are the work.
pub fn write_full_matrix(path: &Path, bytes: u64) {
    write(path, bytes, |killers, others| {
        let (killers, others) = (killers.join("|"), others.join("|"));
        format!("<killingTests>{killers}</killingTests><succeedingTests>{others}</succeedingTests>")
    });
}

/// Many mutants: their labels are the work, and the memory.
pub fn write_first_killers(path: &Path, bytes: u64) {
    write(path, bytes, |killers, _| {
        format!("<killingTest>{}</killingTest>", killers.first().unwrap_or(&""))
    });
}

fn write(path: &Path, bytes: u64, name_tests: fn(&[&str], &[&str]) -> String) {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let names: Vec<String> = (0..TESTS).map(test_name).collect();
    let mut file = BufWriter::new(File::create(path).unwrap());
    writeln!(file, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<mutations>").unwrap();
    let (mut written, mut method) = (0, 0);
    while written < bytes {
        let count = 1 << random.random_range(0..9);
        let covering: Vec<&str> = names.sample(&mut random, count).map(String::as_str).collect();
        for index in 0..MUTANTS_PER_METHOD {
            let chance = [0.0, 0.1, 0.5, 1.0][random.random_range(0..4)];
            let (killers, others): (Vec<&str>, Vec<&str>) =
                covering.iter().partition(|_| random.random_bool(chance));
            let text = mutation(method, index, !killers.is_empty(), &name_tests(&killers, &others));
            file.write_all(text.as_bytes()).unwrap();
            written += text.len() as u64;
        }
        method += 1;
    }
    writeln!(file, "</mutations>").unwrap();
    file.flush().unwrap();
}

fn test_name(test: usize) -> String {
    let class = format!("org.example.shop.part{}.Service{}Test", test / 500, test / 20);
    match test / 20 % 2 {
        0 => format!("{class}.handlesCase{test}({class})"),
        _ => format!("{class}.[engine:junit-jupiter]/[class:{class}]/[method:handlesCase{test}()]"),
    }
}

fn mutation(method: usize, index: usize, is_killed: bool, tests: &str) -> String {
    let (class, line) = (method / METHODS_PER_CLASS, method % METHODS_PER_CLASS * 20 + index + 1);
    let (package, status) = (class / 30, if is_killed { "KILLED" } else { "SURVIVED" });
    let (mutator, description) = MUTATORS[index % MUTATORS.len()];
    format!(
        "<mutation detected='{is_killed}' status='{status}' numberOfTestsRun='1'>\
         <sourceFile>Service{class}.java</sourceFile>\
         <mutatedClass>org.example.shop.part{package}.Service{class}</mutatedClass>\
         <mutatedMethod>handle{method}</mutatedMethod>\
         <methodDescription>(Ljava/lang/String;I)Z</methodDescription>\
         <lineNumber>{line}</lineNumber>\
         <mutator>org.pitest.mutationtest.engine.gregor.mutators.{mutator}</mutator>\
         <indexes><index>{index}</index></indexes><blocks><block>0</block></blocks>\
         {tests}<description>{description}</description></mutation>\n"
    )
}

pub fn bare_pass(path: &Path) {
    let file = BufReader::with_capacity(64 * 1024, File::open(path).unwrap());
    let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(file), Vec::new());
    while !matches!(black_box(reader.read_event_into(&mut buffer).unwrap()), Event::Eof) {
        buffer.clear();
    }
}
