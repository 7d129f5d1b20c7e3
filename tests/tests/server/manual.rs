//! The manual against the code. `UPDATE_SCHEMAS=1 cargo test manual` writes the schemas again.

use race2048_shared::protocol::{ClientMessage, ServerMessage};
use race2048_shared::record::Replay;
use race2048_tests::{Pair, TestServer};
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};
use std::collections::BTreeSet;

const DOCS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs");

fn schema(name: &str) -> Value {
    let (reading, writing) = (SchemaSettings::draft2020_12(), SchemaSettings::draft2020_12().for_serialize());
    match name {
        "client" => reading.into_generator().into_root_schema_for::<ClientMessage>(),
        "server" => writing.into_generator().into_root_schema_for::<ServerMessage>(),
        _ => writing.into_generator().into_root_schema_for::<Replay>(),
    }
    .to_value()
}

fn validator(name: &str) -> impl Fn(&Value) -> Result<(), String> {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:schema", schema(name)).unwrap();
    let index = compiler.compile("urn:schema", &mut schemas).unwrap();
    move |value| schemas.validate(value, index).map_err(|error| format!("{value}: {error:#}"))
}

/// The values in the page's code blocks that are marked `json NAME`.
fn examples(name: &str) -> Vec<Value> {
    let page = std::fs::read_to_string(format!("{DOCS}/protocol.md")).unwrap();
    let blocks = page.split("```").filter_map(|block| block.strip_prefix(&format!("json {name}\n")));
    blocks.flat_map(|block| serde_json::Deserializer::from_str(block).into_iter().map(Result::unwrap)).collect()
}

#[test]
fn the_schemas_are_those_of_the_types() {
    for name in ["client", "server", "replay"] {
        let (file, text) = (format!("{DOCS}/schema/{name}.json"), format!("{:#}\n", schema(name)));
        if std::env::var_os("UPDATE_SCHEMAS").is_some() {
            std::fs::write(&file, &text).unwrap();
        }
        assert!(std::fs::read_to_string(&file).unwrap() == text, "{file} is out of date");
    }
}

#[test]
fn every_message_has_an_example_that_fits_the_schema_and_the_code() {
    for name in ["client", "server"] {
        let (validate, mut shown) = (validator(name), BTreeSet::new());
        for example in examples(name) {
            validate(&example).unwrap();
            if name == "client" {
                ClientMessage::decode(&example.to_string()).unwrap();
            } else {
                assert_eq!(json!(serde_json::from_value::<ServerMessage>(example.clone()).unwrap()), example);
            }
            shown.insert(example["type"].to_string());
        }
        let kinds = schema(name)["oneOf"]
            .as_array()
            .unwrap()
            .iter()
            .map(|kind| kind["properties"]["type"]["const"].to_string())
            .collect();
        assert_eq!(shown, kinds);
        assert!(validate(&json!({"type": "state", "boards": 2})).is_err());
    }
}

#[test]
fn every_error_code_is_explained() {
    let (page, server) = (std::fs::read_to_string(format!("{DOCS}/protocol.md")).unwrap(), schema("server"));
    let groups = server["$defs"]["ErrorCode"]["oneOf"].as_array().unwrap();
    let codes = groups
        .iter()
        .flat_map(|group| group["enum"].as_array().cloned().unwrap_or_else(|| vec![group["const"].clone()]));
    for code in codes.filter(|code| code != "other") {
        assert!(page.contains(&format!("| `{}` |", code.as_str().unwrap())), "{code}");
    }
}

#[test]
fn the_example_replay_verifies() {
    let [example] = &examples("replay")[..] else { panic!("the page has one replay") };
    validator("replay")(example).unwrap();
    Replay::parse(&example.to_string()).unwrap().check().unwrap();
}

#[tokio::test]
async fn a_real_server_keeps_to_the_schema() {
    let (server, validate) = (TestServer::start(&[]), validator("server"));
    let Pair { seats: [mut ada, _bo], info, opening, .. } = server.pair(json!({"mode": "score"})).await;
    let over = ada.ask(json!({"type": "resign"}), "over").await;
    for message in [&ada.welcome, &info, &opening, &over] {
        validate(message).unwrap();
    }
}
