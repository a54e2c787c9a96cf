//! Starts a server of trials in each private copy of the project.

use std::io::ErrorKind;
use std::os::unix::net::UnixListener;
use std::sync::Arc;
use std::time::Duration;

use super::Pytest;
use super::channel::Channel;
use super::job::{JobCopy, Mode};
use super::server::{Host, Server};
use crate::bits::ids;
use crate::collect::runner::{Start, Worker, Workers};
use crate::collect::sandbox::{Blueprint, Sandbox, TEMPORARY};
use crate::collect::subject::Subject;
use crate::error::Result;

const POLL: Duration = Duration::from_millis(5);
/// The address of a socket has room for about a hundred bytes.
const LONGEST_SOCKET_FOLDER: usize = 80;

pub fn start<'a>(
    pytest: &'a Pytest<'a>,
    subject: &'a Subject,
    blueprint: &Blueprint,
    count: usize,
    start: Start,
) -> Result<Workers<'a>> {
    let launcher = &pytest.launcher;
    let folder = tempfile::tempdir_in(launcher.folder().canonicalize()?)?;
    let is_short = launcher.folder().as_os_str().len() < LONGEST_SOCKET_FOLDER;
    let sockets = tempfile::tempdir_in(if is_short { launcher.folder() } else { "/tmp".as_ref() })?;
    let (mut places, mut copies) = (Vec::new(), Vec::new());
    for number in (0..count).map(|number| number.to_string()) {
        let mut sandbox = Sandbox::at(folder.path().join(&number));
        sandbox.restore(&blueprint.layout)?;
        let (socket, inside) = (sockets.path().join(number), |path| sandbox.root.join(path));
        let listener = UnixListener::bind(&socket)?;
        listener.set_nonblocking(true)?;
        copies.push(JobCopy {
            socket,
            moves: blueprint.moves.iter().map(|(from, to)| (from.clone(), inside(to))).collect(),
            links: blueprint.links.iter().map(inside).collect(),
            temporary: sandbox.root.join(TEMPORARY),
        });
        places.push((sandbox, listener));
    }

    let names: Vec<&str> = ids(subject.tests.len()).map(|test| subject.tests.get(test)).collect();
    let lean = (start == Start::Lean).then(|| super::marks::lean(pytest, subject));
    let mut processes = launcher.start(Mode::Serve, &names, &copies, lean)?;
    let mut channels = Vec::new();
    for (_, listener) in &places {
        channels.push(loop {
            launcher.settings.stop.check()?;
            match listener.accept() {
                Err(error) if error.kind() == ErrorKind::WouldBlock => std::thread::sleep(POLL),
                accepted => break Channel::over(accepted?.0)?,
            }
            if processes.leader.try_wait()?.is_some() {
                return Err(launcher.failure("pytest did not start in a copy of the project"));
            }
        });
    }
    let host = Arc::new(Host { _processes: processes, _folders: [folder, sockets] });
    let server = |((sandbox, listener), channel)| -> Box<dyn Worker + 'a> {
        let base = blueprint.layout.clone();
        Box::new(Server::new(pytest, subject, (channel, listener), (sandbox, base), host.clone()))
    };
    Ok(places.into_iter().zip(channels).map(server).collect())
}
