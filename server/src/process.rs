//! What the operating system asks of the process, and allows it.

use std::io;

/// Starts listening at once, and resolves to the number of the first signal that asks the process to end.
/// Listening for a hang-up would undo `nohup`, so only a program that lives in its terminal should.
#[cfg(unix)]
pub fn termination(on_hang_up: bool) -> io::Result<impl Future<Output = u8>> {
    use tokio::signal::unix::{SignalKind, signal};
    // With a listener, a file that outgrows its limit is a failed write and not the end of the process.
    drop(signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?);
    let mut waits = Vec::new();
    for kind in
        [SignalKind::interrupt(), SignalKind::terminate()].into_iter().chain(on_hang_up.then(SignalKind::hangup))
    {
        let mut listener = signal(kind)?;
        waits.push(Box::pin(async move {
            listener.recv().await;
            kind.as_raw_value() as u8
        }));
    }
    Ok(async { futures::future::select_all(waits).await.0 })
}

#[cfg(not(unix))]
pub fn termination(_on_hang_up: bool) -> io::Result<impl Future<Output = u8>> {
    const INTERRUPT: u8 = 2;
    let mut listener = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        listener.recv().await;
        INTERRUPT
    })
}

/// Raises the limit on open files as far as is allowed, and returns it.
#[cfg(unix)]
pub fn claim_files() -> usize {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    let most = getrlimit(Resource::Nofile).maximum;
    // If this is refused, the old limit stands.
    let _ = setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most });
    getrlimit(Resource::Nofile).current.map_or(usize::MAX, |files| files as usize)
}

#[cfg(not(unix))]
pub fn claim_files() -> usize {
    usize::MAX
}

/// Has the calling thread give way to every other. If the system refuses, it runs as before.
pub(crate) fn run_only_when_idle() {
    let _ = thread_priority::ThreadPriority::Min.set_for_current();
    // The lowest ordinary priority would still be let finish its turn on the core.
    #[cfg(target_os = "linux")]
    {
        use thread_priority::{NormalThreadSchedulePolicy, ThreadPriority, ThreadSchedulePolicy};
        let idle = ThreadSchedulePolicy::Normal(NormalThreadSchedulePolicy::Idle);
        let _ = thread_priority::set_thread_priority_and_policy(
            thread_priority::thread_native_id(),
            ThreadPriority::Min,
            idle,
        );
    }
}
