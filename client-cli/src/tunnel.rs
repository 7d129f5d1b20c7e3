//! A public link to the embedded server, through a quick tunnel of the `cloudflared` program.

use crate::net;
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
/// The link is logged before its name exists, and resolvers remember a name that they did not find.
const PROBE_INTERVAL: Duration = Duration::from_millis(1500);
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
        command.args(["tunnel", "--no-autoupdate", "--url", &server.to_string()]);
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
    let (mut lines, mut last) = (BufReader::new(log).lines(), String::new());
    let (announce, announced) = tokio::sync::oneshot::channel();
    let mut announce = Some(announce);
    let reading = async {
        while let Some(line) = lines.next_line().await? {
            if let Some(link) = link_in(&line) {
                announce.take().map(|announce| announce.send(link));
            }
            last = line;
        }
        bail!("cloudflared stopped: {last}")
    };
    let opening = async {
        let answering = async { anyhow::Ok(once_it_answers(announced.await?).await) };
        let link =
            tokio::time::timeout(MOST_WAIT, answering).await.context("The tunnel gave no link that answers.")??;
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

async fn once_it_answers(link: Origin) -> Origin {
    loop {
        tokio::time::sleep(PROBE_INTERVAL).await;
        if net::get(&link, "/healthz", None).await.is_ok() {
            return link;
        }
    }
}
