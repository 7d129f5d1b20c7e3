//! Choosing the server for a task, and a match to watch on it.

use super::App;
use super::plan::{ServerTask, Task};
use crate::draw::dialog::{Choices, Question};
use crate::hosting::{self, OpenTo};
use crate::net;
use crate::profile::Venue;
use race2048_server::net::addresses::from_here;
use race2048_shared::play::Intent;
use race2048_shared::protocol::{BadLink, ErrorCode, Invitation, LiveList, Origin};
use race2048_shared::rules::Rules;
use race2048_shared::view::Failure;
use race2048_shared::view::pages::LiveView;
use std::time::Duration;

const LIST_REFRESH: Duration = Duration::from_secs(2);

impl App {
    pub(super) async fn run_task(&mut self, ServerTask { task, server }: ServerTask) -> anyhow::Result<()> {
        if let Some(origin) = server.or_else(|| self.options.server.clone()) {
            return self.carry_out(&Venue::Remote(origin), task).await;
        }
        if let Task::Visit(Intent::Create { opponent, .. }) = task {
            self.host(if opponent.is_some() { OpenTo::ThisMachine } else { OpenTo::Friends }).await?;
            return self.carry_out(&Venue::Embedded, task).await;
        }
        let (mut not_found, mut trouble) = (None, None);
        for venue in self.likely_venues() {
            let (origin, _) = self.origins(&venue)?;
            match self.wait(&format!("Looking for a server at {origin}"), net::get(&origin, "/healthz", None)).await? {
                None => return Ok(()),
                Some(Err(error)) if Some(&origin) == self.profile.memory().last_server.as_ref() => {
                    trouble = Some(error.to_string());
                }
                Some(Err(_)) => {}
                // A bare code may belong to the next server.
                Some(Ok(_)) => match self.carry_out(&venue, task.clone()).await {
                    Err(error) if is_unknown_room(&error) => not_found = not_found.or(Some(error)),
                    result => return result,
                },
            }
        }
        match not_found {
            Some(error) => Err(error),
            None => self.offer_alternatives(task, trouble).await,
        }
    }

    /// The player's own server comes last, and only if friends can come to it.
    fn likely_venues(&self) -> Vec<Venue> {
        let own = self.profile.memory().hosting.filter(|own| self.embedded.is_some() && own.open_to == OpenTo::Friends);
        let own = own.map(|own| from_here(own.address));
        let mut others = hosting::likely_servers(self.profile.memory(), self.options.listen);
        others.retain(|origin| Some(origin) != own.as_ref());
        others.dedup();
        others.into_iter().map(Venue::Remote).chain(own.map(|_| Venue::Embedded)).collect()
    }

    async fn carry_out(&mut self, venue: &Venue, task: Task) -> anyhow::Result<()> {
        match task {
            Task::Visit(intent) => self.visit(venue, intent).await,
            Task::LiveList => self.browse(venue).await,
            Task::Leaderboard(preset) => self.leaderboard(venue, preset).await,
        }
    }

    /// `trouble` is what was wrong with the last server.
    async fn offer_alternatives(&mut self, task: Task, trouble: Option<String>) -> anyhow::Result<()> {
        let items = [("Host it yourself", "For friends on this network"), ("Paste a link", "Or a server's address")];
        let mut choices = Choices::new("No server found", items);
        choices.note = "Nobody is hosting on this machine, and no earlier server answers.".into();
        choices.problem = trouble;
        let server_task = match self.pick(&mut choices).await? {
            None => None,
            // Another copy that looks for an opponent will find this server, and this queue.
            Some(0) if matches!(task, Task::Visit(Intent::Queue { .. })) => {
                self.host(OpenTo::Friends).await?;
                return self.carry_out(&Venue::Embedded, task).await;
            }
            Some(0) => Some(ServerTask::host(Rules::default(), None)),
            Some(_) => {
                let mut question = Question::new("Paste a link", "An invitation, or a server's address.", "");
                self.ask(&mut question, |text| task_at(text, task.clone())).await?
            }
        };
        match server_task {
            Some(server_task) => Box::pin(self.run_task(server_task)).await,
            None => Ok(()),
        }
    }

    /// The list of live matches, kept fresh until the player picks one or goes back.
    async fn browse(&mut self, venue: &Venue) -> anyhow::Result<()> {
        let (origin, _) = self.origins(venue)?;
        let Some(list) = self.wait(&format!("Connecting to {origin}"), live_list(&origin)).await? else {
            return Ok(());
        };
        let mut list = list?;
        let mut choices = Choices::new(&format!("Live on {}", origin.authority()), [("", ""); 0]);
        loop {
            let rows = list.matches.iter().map(|row| (row.players.clone(), row.standing.clone()));
            choices.set_items(rows.chain([("A private room".to_owned(), "With a link or a code".to_owned())]));
            choices.note.clone_from(&list.total);
            let refreshed = async {
                tokio::time::sleep(LIST_REFRESH).await;
                live_list(&origin).await
            };
            let picked = tokio::select! {
                picked = self.pick(&mut choices) => picked?,
                fresh = refreshed => {
                    choices.problem = fresh.as_ref().err().map(ToString::to_string);
                    let Ok(fresh) = fresh else { continue };
                    let selected = list.matches.get(choices.selected).map(|live| live.code);
                    // The selection stays on its match when the order changes.
                    let moved = fresh.matches.iter().position(|live| Some(live.code) == selected);
                    choices.selected = moved.unwrap_or(choices.selected);
                    list = fresh;
                    continue;
                }
            };
            match picked.map(|index| list.matches.get(index)) {
                None => return Ok(()),
                Some(None) => {
                    let here = if let Venue::Remote(origin) = venue { Some(origin) } else { None };
                    let server_task = |link: Invitation| {
                        ServerTask::watch(Invitation { server: link.server.or(here.cloned()), ..link })
                    };
                    self.follow_invitation("Watch a room", server_task).await?;
                }
                Some(Some(live)) => match self.visit(venue, Intent::Watch { code: live.code }).await {
                    Err(error) if error.is::<Failure>() => choices.problem = Some(error.to_string()),
                    result => result?,
                },
            }
        }
    }
}

fn is_unknown_room(error: &anyhow::Error) -> bool {
    error.downcast_ref::<Failure>().is_some_and(|failure| failure.code == Some(ErrorCode::NoSuchRoom))
}

/// An invitation says what to do as well as where. A bare address says only where.
fn task_at(text: &str, task: Task) -> Result<ServerTask, BadLink> {
    match (text.parse(), &task) {
        (Ok(link @ Invitation { server: Some(_), .. }), Task::LiveList | Task::Visit(Intent::Watch { .. })) => {
            Ok(ServerTask::watch(link))
        }
        (Ok(link @ Invitation { server: Some(_), .. }), Task::Visit(_)) => Ok(ServerTask::join(link)),
        _ => Ok(ServerTask { task, server: Some(text.parse()?) }),
    }
}

async fn live_list(origin: &Origin) -> anyhow::Result<LiveView> {
    Ok(net::get_json::<LiveList>(origin, "/api/live", None).await?.into())
}
