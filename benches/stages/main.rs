//! Each stage of a reduction on its own: `cargo bench --profile dist --features internals`.

mod algorithms;
mod reading;
mod rules;
mod subject;

use std::time::Duration;

fn main() {
    let mut criterion = criterion::Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    reading::bench(&mut criterion);
    rules::bench(&mut criterion);
    algorithms::bench(&mut criterion);
    criterion.final_summary();
}
