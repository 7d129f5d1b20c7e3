//! A public link to the embedded server, through a quick tunnel of the `cloudflared` program.

use anyhow::{Context, anyhow};
use race2048_shared::protocol::{Origin, is_unprintable};
use std::io::ErrorKind;
use std::pin::pin;
use std::process::Stdio;
use std::time::Duration;
use tokio::io::{AsyncBufReadExt, AsyncRead, BufReader};
use tokio::process::Command;
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio::time::sleep;

const DOWNLOADS: &str = "https://github.com/cloudflare/cloudflared/releases";
/// A name takes seconds to exist after its tunnel is registered. A resolver that is asked too soon remembers its
/// absence for half an hour, so nobody may have the link, and this program must not try it, until then.
const NAME_TIME: Duration = Duration::from_secs(12);
const MOST_WAIT: Duration = Duration::from_secs(90);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    Opening,
    Open(Origin),
    Failed(String),
}

pub struct Tunnel {
    pub status: watch::Receiver<Status>,
    /// It owns the program.
    task: JoinHandle<()>,
}

impl Tunnel {
    pub fn start(server: &Origin) -> anyhow::Result<Self> {
        let mut command = Command::new("cloudflared");
        // A user's own config file would override the URL, and might publish something else. A quick tunnel does not
        // fall back from QUIC, which many networks block.
        command.args([
            "tunnel",
            "--config",
            "",
            "--protocol",
            "http2",
            "--no-autoupdate",
            "--url",
            &server.to_string(),
        ]);
        let started =
            command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).kill_on_drop(true).spawn();
        let mut program = started.map_err(|error| match error.kind() {
            ErrorKind::NotFound => anyhow!("Sharing needs the cloudflared program. Get it from {DOWNLOADS}"),
            _ => anyhow!("Cannot start cloudflared: {error}"),
        })?;
        let log = program.stderr.take().context("cloudflared has no log")?;
        let (report, status) = watch::channel(Status::Opening);
        let task = tokio::spawn(async move {
            let Err(error) = follow(log, &report).await;
            // A tunnel that is shown as failed must not stay open.
            let _ = program.kill().await;
            report.send_replace(Status::Failed(error.to_string().replace(is_unprintable, " ")));
        });
        Ok(Self { status, task })
    }

    /// Returns once the program has been killed.
    pub async fn close(self) {
        self.task.abort();
        let _ = self.task.await;
    }
}

/// Reads the log to its end, because a program whose log is not read stalls.
async fn follow(
    log: impl AsyncRead + Unpin,
    report: &watch::Sender<Status>,
) -> anyhow::Result<std::convert::Infallible> {
    let mut lines = BufReader::new(log).lines();
    let (mut link, mut last, mut is_registered) = (None, String::new(), false);
    // First the time allowed for connecting, and then the wait for the name.
    let mut timer = pin!(sleep(MOST_WAIT));
    loop {
        tokio::select! {
            entry = lines.next_line() => {
                let entry = entry?.with_context(|| format!("cloudflared stopped: {last}"))?;
                link = link.or_else(|| link_in(&entry));
                if !is_registered && link.is_some() && entry.contains("Registered tunnel connection") {
                    is_registered = true;
                    timer.set(sleep(NAME_TIME));
                }
                // Its last words are usually about shutting down, and not the cause.
                if entry.contains("ERR") || !last.contains("ERR") {
                    last = entry;
                }
            }
            () = &mut timer, if *report.borrow() == Status::Opening => {
                let link = link.clone().filter(|_| is_registered);
                report.send_replace(Status::Open(link.with_context(|| format!("cloudflared could not connect: {last}"))?));
            }
        }
    }
}

/// The link stands alone inside a box. The notice before the box holds other links.
fn link_in(line: &str) -> Option<Origin> {
    line.split('|').nth(1).filter(|boxed| boxed.trim().starts_with("http"))?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio::time::timeout;

    const LINK: &str = "INF |  https://a.test  |\n";

    #[tokio::test(start_paused = true)]
    async fn a_tunnel_that_registers_at_the_last_moment_opens_after_its_name_and_stays_open() {
        let ((mut program, log), (report, status)) = (tokio::io::duplex(256), watch::channel(Status::Opening));
        let second = Duration::from_secs(1);
        let script = async {
            program.write_all(LINK.as_bytes()).await.unwrap();
            sleep(MOST_WAIT.saturating_sub(second)).await;
            program.write_all(b"INF Registered tunnel connection\n").await.unwrap();
            sleep(NAME_TIME.saturating_sub(second)).await;
            assert_eq!(*status.borrow(), Status::Opening);
        };
        let (ended, ()) = tokio::join!(timeout(MOST_WAIT * 10, follow(log, &report)), script);
        assert!(ended.is_err(), "{ended:?}");
        assert_eq!(*status.borrow(), Status::Open("https://a.test".parse().unwrap()));
    }

    #[tokio::test(start_paused = true)]
    async fn a_tunnel_that_never_registers_fails_with_its_last_error() {
        let (_program, silence) = tokio::io::duplex(1);
        let text = format!("{LINK}ERR no route\nINF Retrying\n");
        let Err(error) = follow(text.as_bytes().chain(silence), &watch::Sender::new(Status::Opening)).await;
        assert_eq!(error.to_string(), "cloudflared could not connect: ERR no route");
    }
}
