//! Choosing rules: each row is a setting that left and right change.

use super::App;
use super::dialogs::Picked;
use crate::draw::dialog::{Choices, Question};
use race2048_shared::engine::{Dir, Size};
use race2048_shared::protocol::is_unprintable;
use race2048_shared::rules::{Preset, RuleChoices, Rules};
use race2048_shared::view::form::{Field, RulesForm};
use race2048_shared::view::menu::PRACTICE_NOTE;
use race2048_shared::view::wording;
use std::convert::Infallible;

type Row = (String, String);

fn setting(label: &str, value: &str) -> Row {
    (label.to_owned(), format!("‹ {value} ›"))
}

fn seed_row(seed: Option<&str>) -> Row {
    (
        "Seed".to_owned(),
        seed.map_or("None; enter sets one".to_owned(), |seed| format!("{:.30}", seed.replace(is_unprintable, " "))),
    )
}

/// The place beside `place` among so many, going round at the ends.
const fn beside(place: usize, count: usize, dir: Dir) -> usize {
    (place + if matches!(dir, Dir::Left) { count - 1 } else { 1 }) % count
}

impl App {
    /// `warning` says what starting on these rules and this seed would cost.
    pub(super) async fn choose_rules(
        &mut self,
        title: &str,
        mut chosen: RuleChoices,
        warning: impl Fn(&Self, Rules, Option<&str>) -> Option<String>,
    ) -> anyhow::Result<Option<(Rules, Option<String>)>> {
        let (mut choices, mut seed) = (Choices::settings(title), None);
        loop {
            let form = RulesForm::new(chosen, seed.is_some());
            let preset = Preset::ALL.iter().position(|preset| preset.rules() == form.rules);
            let preset_row = setting("Preset", preset.map_or("Custom", |place| wording::preset(Preset::ALL[place])));
            let fields = form.fields.iter().map(|field| setting(field.label, &field.options[field.chosen].label));
            choices.set_items([preset_row].into_iter().chain(fields).chain([seed_row(seed.as_deref())]));
            (choices.sentences, choices.problem) = (form.sentences, warning(self, form.rules, seed.as_deref()));
            match self.pick_or_adjust(&mut choices).await? {
                None => return Ok(None),
                Some(Picked::Item(row)) if row + 1 == choices.items.len() => {
                    self.ask_seed(&mut seed, &mut choices).await?;
                }
                Some(Picked::Item(_)) => return Ok(Some((form.rules, seed))),
                Some(Picked::Sideways(dir)) if choices.selected == 0 => {
                    chosen = Preset::ALL[preset.map_or(0, |place| beside(place, Preset::ALL.len(), dir))].choices();
                }
                Some(Picked::Sideways(dir)) => {
                    if let Some(Field { options, chosen: place, .. }) = form.fields.get(choices.selected - 1) {
                        chosen = options[beside(*place, options.len(), dir)].choices;
                    }
                }
            }
        }
    }

    /// It opens on the last practice game, so that Enter resumes it.
    pub(super) async fn choose_practice(&mut self, title: &str) -> anyhow::Result<Option<(Size, Option<String>)>> {
        let (size, mut seed) = self.profile.memory().solo.clone();
        let sizes: Vec<_> = Size::all().collect();
        let mut place = sizes.iter().position(|&other| other == size.unwrap_or(Size::CLASSIC)).unwrap_or(0);
        let mut choices = Choices::settings(title);
        choices.sentences = vec![PRACTICE_NOTE.to_owned()];
        loop {
            choices.set_items([setting("Board", &wording::board(sizes[place])), seed_row(seed.as_deref())]);
            match self.pick_or_adjust(&mut choices).await? {
                None => return Ok(None),
                Some(Picked::Item(0)) => return Ok(Some((sizes[place], seed))),
                Some(Picked::Item(_)) => self.ask_seed(&mut seed, &mut choices).await?,
                Some(Picked::Sideways(dir)) if choices.selected == 0 => place = beside(place, sizes.len(), dir),
                Some(Picked::Sideways(_)) => {}
            }
        }
    }

    /// Afterwards the first row is selected, so that the next Enter starts.
    async fn ask_seed(&mut self, seed: &mut Option<String>, choices: &mut Choices) -> anyhow::Result<()> {
        let prompt = "The same text always gives the same tiles. Leave it empty for chance.";
        let mut question = Question::new("Seed", prompt, seed.as_deref().unwrap_or_default());
        if let Some(text) = self.ask(&mut question, |text| Ok::<_, Infallible>(text.trim().to_owned())).await? {
            *seed = Some(text).filter(|text| !text.is_empty());
        }
        choices.selected = 0;
        Ok(())
    }
}
