//! When the operating system asks the process to end.

use std::io;

/// Starts listening at once, and resolves to the number of the first signal that asks the process to end.
/// Listening for a hang-up would undo `nohup`, and for SIGQUIT would cost the core dump, so only a program that has
/// a terminal to give back does.
#[cfg(unix)]
pub fn termination(in_terminal: bool) -> io::Result<impl Future<Output = u8>> {
    use tokio::signal::unix::{SignalKind, signal};
    // With a listener, a file that outgrows its limit is a failed write and not the end of the process.
    drop(signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?);
    let mut waits = Vec::new();
    let from_terminal = [SignalKind::hangup(), SignalKind::quit()].into_iter().filter(|_| in_terminal);
    for kind in [SignalKind::interrupt(), SignalKind::terminate()].into_iter().chain(from_terminal) {
        let mut listener = signal(kind)?;
        waits.push(Box::pin(async move {
            listener.recv().await;
            kind.as_raw_value() as u8
        }));
    }
    Ok(async { futures::future::select_all(waits).await.0 })
}

#[cfg(not(unix))]
pub fn termination(_in_terminal: bool) -> io::Result<impl Future<Output = u8>> {
    const INTERRUPT: u8 = 2;
    let mut listener = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        listener.recv().await;
        INTERRUPT
    })
}
