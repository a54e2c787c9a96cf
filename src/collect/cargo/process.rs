//! Runs one test's process to its end, or to its limit.

use std::io::{self, PipeReader, Read};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::child::ProcessGroup;
use crate::collect::runner::{Ending, Limit};
use crate::error::{Error, Result};
use crate::stop::Stop;

/// That of libtest when a test has failed.
const FAILED: i32 = 101;
const BETWEEN_CHECKS: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };
const KEPT_BYTES: usize = 1 << 18;

pub struct Ended {
    pub ending: Ending,
    pub seconds: f64,
    /// The start of what it printed.
    pub output: Vec<u8>,
}

pub struct Bounds<'a> {
    pub time: Limit,
    pub memory_bytes: Option<u64>,
    pub stop: Stop<'a>,
}

pub fn run(mut command: Command, bounds: &Bounds<'_>) -> Result<Ended> {
    let ((pipe, writer), start) = (io::pipe()?, Instant::now());
    let spawned = ProcessGroup::spawn(command.stdout(writer.try_clone()?).stderr(writer));
    let mut group =
        spawned.map_err(|error| Error::from(error).in_file(command.get_program().display()))?;
    // It holds our end of the pipe, whose closing is the quickest sign that the test has ended.
    drop(command);
    limit_memory(&group.leader, bounds.memory_bytes);
    let mut output = Vec::new();
    let ending = wait(&mut group, pipe, &mut output, (start, bounds))?;
    Ok(Ended { ending, seconds: start.elapsed().as_secs_f64(), output })
}

fn wait(
    group: &mut ProcessGroup,
    pipe: PipeReader,
    output: &mut Vec<u8>,
    (start, bounds): (Instant, &Bounds<'_>),
) -> Result<Ending> {
    let (mut pipe, mut next_check) = (Some(pipe), bounds.time.processor_seconds);
    loop {
        match &mut pipe {
            Some(open) => _ = (!read_some(open, output)).then(|| pipe.take()),
            None => std::thread::sleep((start.elapsed() / 100).min(Duration::from_millis(10))),
        }
        bounds.stop.check()?;
        if let Some(status) = group.leader.try_wait()? {
            return Ok(match status.code() {
                Some(0) => Ending::Passed,
                Some(FAILED) => Ending::Failed,
                _ => Ending::Crashed,
            });
        }
        let seconds = start.elapsed().as_secs_f64();
        if seconds > bounds.time.wall_seconds {
            return Ok(Ending::Hung);
        }
        // Not before, since a test with many threads uses the processor faster than the clock runs.
        if seconds > next_check {
            let left = bounds.time.processor_seconds - group.processor_time().as_secs_f64();
            if left <= 0.0 {
                return Ok(Ending::Hung);
            }
            next_check = seconds + left;
        }
    }
}

/// Waits a little for output, and says whether more can come.
fn read_some(pipe: &mut PipeReader, output: &mut Vec<u8>) -> bool {
    if !matches!(poll(&mut [PollFd::new(pipe, PollFlags::IN)], Some(&BETWEEN_CHECKS)), Ok(1..)) {
        return true;
    }
    let mut block = [0; 4096];
    let Ok(count) = pipe.read(&mut block) else { return true };
    output.extend(&block[..count.min(KEPT_BYTES - output.len())]);
    count > 0
}

/// Only Linux can limit another process. One that has ended already needs no limit.
fn limit_memory(_child: &Child, _bytes: Option<u64>) {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Pid, Resource, Rlimit, prlimit};
        let limit = |resource, most| {
            prlimit(
                Some(Pid::from_child(_child)),
                resource,
                Rlimit { current: most, maximum: most },
            )
        };
        let _ = (_bytes.map(|_| limit(Resource::Data, _bytes)), limit(Resource::Core, Some(0)));
    }
}
