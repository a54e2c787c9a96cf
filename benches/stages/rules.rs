//! Each rule, all of them together, and the split.

use criterion::Criterion;
use suitecut::internals::{
    Policy, Problem, Removed, Rules, Simplifier, Stop, Task, merge_requirements, split,
    without_twins,
};

pub fn bench(criterion: &mut Criterion) {
    let matrix = crate::subject::matrix();
    let task = Task::of(&matrix, &Policy::plain(&matrix, true));
    let tests = || without_twins(&task, &mut Removed::default());
    let distinct = tests();
    let merge = || merge_requirements(&task, distinct.clone(), &mut Removed::default());
    let root = merge();
    let simplified = |rules| {
        let mut problem = Problem::new(&root.model);
        Simplifier::new(&problem, rules).run(&mut problem, Stop::NEVER);
        problem
    };

    let mut group = criterion.benchmark_group("rule");
    group.bench_function("equal tests", |bencher| bencher.iter(tests));
    group.bench_function("duplicate and uncoverable", |bencher| bencher.iter(merge));
    for (name, rules) in [
        ("essential", Rules::ESSENTIAL),
        ("implied", Rules { implied: true, subset: false }),
        ("subset test", Rules { implied: false, subset: true }),
        ("all", Rules::ALL),
    ] {
        group.bench_function(name, |bencher| bencher.iter(|| simplified(rules)));
    }
    let core = simplified(Rules::ALL);
    group.bench_function("split", |bencher| bencher.iter(|| split(&core)));
}
