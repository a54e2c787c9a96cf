//! Hands batches from the thread that makes them to one that takes them, in order.

use std::sync::mpsc::{channel, sync_channel};

const WAITING_BATCHES: usize = 8;

/// Runs `make` here, and returns once `take` has had every batch that it sent. Sending leaves an
/// empty batch in its place. `take` must empty each one: it is used again, since fresh memory is slow.
///
/// `take` waits for batches, so it has a thread of its own and not one of the pool, which may have
/// no other.
pub fn relay<B: Clone + Send, T>(
    empty: B,
    make: impl FnOnce(B, &dyn Fn(&mut B)) -> T,
    mut take: impl FnMut(&mut B) + Send,
) -> T {
    let ((sender, full), (returner, spent)) = (sync_channel(WAITING_BATCHES), channel());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            for mut batch in full {
                take(&mut batch);
                _ = returner.send(batch);
            }
        });
        make(empty.clone(), &move |batch| {
            let next = spent.try_recv().unwrap_or_else(|_| empty.clone());
            sender.send(std::mem::replace(batch, next)).expect("the taker outlives the maker");
        })
    })
}
