//! `bindings FOLDER WASM...` writes each module's JavaScript glue, and prints a JSON Schema of the values that cross.

use race2048_shared::play::{Chart, Effect, Identity, Intent};
use race2048_shared::protocol::Invitation;
use race2048_shared::rules::RuleChoices;
use race2048_shared::view::View;
use race2048_shared::view::form::RulesForm;
use race2048_shared::view::menu::Entry;
use race2048_shared::view::pages::{InvitationView, LiveView, PresetView};
use race2048_shared::view::records::{HistoryView, LeaderboardView};
use schemars::generate::SchemaSettings;

type Online =
    (View, Effect, Identity, Intent, Invitation, RuleChoices, InvitationView, LiveView, PresetView, RulesForm);
type Local = (Entry, Chart, HistoryView, LeaderboardView);

fn main() -> anyhow::Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (folder, modules) = arguments.split_first().ok_or_else(|| anyhow::anyhow!("name a folder and the modules"))?;
    for module in modules {
        let mut glue = wasm_bindgen_cli_support::Bindgen::new();
        glue.input_path(module).web(true)?.typescript(true).omit_default_module_path(true).generate(folder)?;
    }
    let schema = SchemaSettings::draft07().for_serialize().into_generator().into_root_schema_for::<(Online, Local)>();
    println!("{}", schema.as_value());
    Ok(())
}
