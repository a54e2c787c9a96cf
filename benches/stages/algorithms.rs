//! Each algorithm from matrix to checked outcome, on generated and on real input.

use clap::ValueEnum;
use criterion::Criterion;
use suitecut::{Algorithm, Options, ReadOptions, reduce};

pub fn bench(criterion: &mut Criterion) {
    let real = suitecut::read("data/sqlparse.csv", &ReadOptions::default()).unwrap();
    for (subject, matrix) in [("generated", crate::subject::matrix()), ("sqlparse", real)] {
        let mut group = criterion.benchmark_group(format!("algorithm/{subject}"));
        let published =
            [Algorithm::Greedy, Algorithm::Hgs, Algorithm::Fish].map(|one| (one, false));
        let all = Algorithm::value_variants().iter().map(|&algorithm| (algorithm, true));
        for (algorithm, simplify) in all.chain(published) {
            let mut options = Options::default();
            (options.algorithm, options.simplify, options.effort) =
                (algorithm, simplify, Some(100));
            let name = format!("{algorithm}{}", if simplify { "" } else { " --no-simplify" });
            group.bench_function(name, |bencher| {
                bencher.iter(|| reduce(&matrix, &options).unwrap())
            });
        }
    }
}
