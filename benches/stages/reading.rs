//! Reading each layout, beside a bare pass of the `csv` crate over the same text.

use criterion::{Criterion, Throughput};
use suitecut::{ReadOptions, read_from};

use crate::subject::{matrix_text, pairs_text};

pub fn bench(criterion: &mut Criterion) {
    for (layout, text) in [("matrix", matrix_text()), ("pairs", pairs_text())] {
        let mut group = criterion.benchmark_group(format!("read/{layout}"));
        group.throughput(Throughput::Bytes(text.len() as u64));
        group.bench_function("suitecut", |bencher| {
            bencher.iter(|| read_from(text.as_bytes(), &ReadOptions::default()).unwrap());
        });
        group.bench_function("bare csv", |bencher| {
            bencher.iter(|| {
                let mut reader = csv::Reader::from_reader(text.as_bytes());
                let mut record = csv::ByteRecord::new();
                while reader.read_byte_record(&mut record).unwrap() {}
            });
        });
    }
}
