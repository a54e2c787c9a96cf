//! A program and all that it starts, which end together.

use std::io;
use std::process::{Child, Command};

#[cfg(unix)]
use rustix::process::{Signal, kill_process_group};
use sysinfo::{Pid, Process, ProcessRefreshKind, RefreshKind, System};

/// Dropping it ends every process in it.
pub struct ProcessGroup {
    pub leader: Child,
}

impl ProcessGroup {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        command.spawn().map(|leader| Self { leader })
    }

    /// Passes Ctrl-C on. Other systems tell the child themselves.
    pub fn interrupt(&self) {
        #[cfg(unix)]
        self.signal(Signal::INT);
    }

    /// What the leader and its living descendants have used so far.
    #[cfg(unix)]
    pub fn processor_time(&self) -> std::time::Duration {
        let system = processes(ProcessRefreshKind::nothing().without_tasks().with_cpu());
        let leader = Pid::from_u32(self.leader.id());
        let all = descendants(&system, leader, &[]).into_iter().chain(system.process(leader));
        std::time::Duration::from_millis(all.map(Process::accumulated_cpu_time).sum())
    }

    #[cfg(unix)]
    fn signal(&self, signal: Signal) {
        let _ = kill_process_group(rustix::process::Pid::from_child(&self.leader), signal);
    }
}

/// Each step fails harmlessly if there is nothing left to end.
impl Drop for ProcessGroup {
    fn drop(&mut self) {
        if matches!(self.leader.try_wait(), Ok(None)) {
            end_descendants(self.leader.id(), &[]);
        }
        #[cfg(unix)]
        self.signal(Signal::KILL);
        let _ = (self.leader.kill(), self.leader.wait());
    }
}

/// While it lives, a process that loses its parent becomes ours, and is ended with it. Only Linux
/// can do this.
pub struct Orphans {
    /// The children that were there before. A shell leaves us those of `> >(command)`.
    inherited: Vec<Pid>,
}

impl Orphans {
    pub fn adopt() -> Self {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        let system = processes(ProcessRefreshKind::nothing());
        let inherited = children(&system, Pid::from_u32(std::process::id()));
        Self { inherited: inherited.map(Process::pid).collect() }
    }
}

impl Drop for Orphans {
    fn drop(&mut self) {
        end_descendants(std::process::id(), &self.inherited);
    }
}

fn processes(details: ProcessRefreshKind) -> System {
    System::new_with_specifics(RefreshKind::nothing().with_processes(details))
}

/// Some programs, such as `timeout`, move to a group of their own.
fn end_descendants(root: u32, spared: &[Pid]) {
    let system = processes(ProcessRefreshKind::nothing());
    for process in descendants(&system, Pid::from_u32(root), spared) {
        process.kill();
    }
}

fn children(system: &System, parent: Pid) -> impl Iterator<Item = &Process> {
    let processes = system.processes().values().filter(|it| it.thread_kind().is_none());
    processes.filter(move |process| process.parent() == Some(parent))
}

fn descendants<'a>(system: &'a System, root: Pid, spared: &[Pid]) -> Vec<&'a Process> {
    let (mut parents, mut found) = (vec![root], Vec::new());
    while let Some(parent) = parents.pop() {
        for child in children(system, parent).filter(|child| !spared.contains(&child.pid())) {
            parents.push(child.pid());
            found.push(child);
        }
    }
    found
}
