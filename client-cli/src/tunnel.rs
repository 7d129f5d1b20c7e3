//! A public link to the embedded server, through a quick tunnel of the `cloudflared` program.

use anyhow::{Context, anyhow, bail};
use race2048_shared::protocol::{Origin, is_unprintable};
use std::io::ErrorKind;
use std::process::Stdio;
use std::time::Duration;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{ChildStderr, Command};
use tokio::sync::watch;
use tokio::task::JoinHandle;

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
async fn follow(log: ChildStderr, report: &watch::Sender<Status>) -> anyhow::Result<std::convert::Infallible> {
    let (mut lines, last) = (BufReader::new(log).lines(), watch::Sender::new(String::new()));
    let (announce, announced) = tokio::sync::oneshot::channel();
    let (mut announce, mut link) = (Some(announce), None);
    let reading = async {
        while let Some(line) = lines.next_line().await? {
            link = link.take().or_else(|| link_in(&line));
            if line.contains("Registered tunnel connection") {
                link.clone().zip(announce.take()).map(|(link, announce)| announce.send(link));
            }
            // Its last words are usually about shutting down, and not the cause.
            if line.contains("ERR") || !last.borrow().contains("ERR") {
                last.send_replace(line);
            }
        }
        bail!("cloudflared stopped: {}", *last.borrow())
    };
    let opening = async {
        let registered = tokio::time::timeout(MOST_WAIT, announced).await;
        let link = registered.map_err(|_| anyhow!("cloudflared could not connect: {}", *last.borrow()))??;
        tokio::time::sleep(NAME_TIME).await;
        report.send_replace(Status::Open(link));
        std::future::pending().await
    };
    tokio::select! {
        failure = reading => failure,
        failure = opening => failure,
    }
}

/// The link stands alone inside a box. The notice before the box holds other links.
fn link_in(line: &str) -> Option<Origin> {
    line.split('|').nth(1).filter(|boxed| boxed.trim().starts_with("http"))?.parse().ok()
}
