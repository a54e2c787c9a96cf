//! Random streams. Each belongs to a logical worker, so the number of threads changes nothing.

use rand::SeedableRng;

pub type Stream = rand_chacha::ChaCha8Rng;

pub fn stream(seed: u64, worker: u64) -> Stream {
    let mut stream = Stream::seed_from_u64(seed);
    stream.set_stream(worker);
    stream
}
