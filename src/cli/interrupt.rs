//! Ctrl-C and termination, which ask long work to end with what it has.

use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Once, OnceLock};
use std::time::{Duration, Instant};

use super::INTERRUPTED;

static INTERRUPTED_AT: OnceLock<Instant> = OnceLock::new();
static IS_TERMINATED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on the first Ctrl-C asks the search to end, and a second ends the program.
pub fn catch_interrupts() {
    // Without the handler Ctrl-C still ends the program, only with no result.
    let _ = ctrlc::set_handler(|| {
        if INTERRUPTED_AT.set(Instant::now()).is_err() {
            std::process::exit(INTERRUPTED.into());
        }
    });
}

/// For a command with child processes, which it must end: termination then counts as Ctrl-C.
pub fn catch_termination() {
    // Handlers add up, and the fuzzer runs many commands in one process.
    static REGISTERED: Once = Once::new();
    catch_interrupts();
    REGISTERED.call_once(|| {
        let _ = signal_hook::flag::register(signal_hook::consts::SIGTERM, IS_TERMINATED.clone());
        // Under `nohup` there is no terminal, and a hang-up must stay ignored.
        #[cfg(unix)]
        if std::io::IsTerminal::is_terminal(&std::io::stderr()) {
            let _ = signal_hook::flag::register(signal_hook::consts::SIGHUP, IS_TERMINATED.clone());
        }
    });
}

pub fn since_interrupt() -> Option<Duration> {
    if IS_TERMINATED.load(Ordering::Relaxed) {
        INTERRUPTED_AT.get_or_init(Instant::now);
    }
    INTERRUPTED_AT.get().map(Instant::elapsed)
}

/// The exit code of work that has written its result, be it cut short.
pub fn done_or_interrupted() -> ExitCode {
    since_interrupt().map_or(ExitCode::SUCCESS, |_| INTERRUPTED.into())
}
