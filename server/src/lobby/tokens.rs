//! Identity with no account and no stored row: a token is a player's id and their first name, signed.

use hmac::{Hmac, KeyInit, Mac};
use race2048_shared::protocol::{Name, PlayerId, Token};
use sha2::Sha256;

pub struct Signer(Hmac<Sha256>);

/// Whom a token stands for.
#[derive(Clone, Debug)]
pub struct Bearer {
    pub id: PlayerId,
    /// What they were called when it was issued. Tokens from 0.1.0 do not say.
    pub first_name: Option<Name>,
}

impl Signer {
    pub fn new(key: &[u8; 32]) -> Self {
        Self(Hmac::new_from_slice(key).expect("HMAC takes a key of any length"))
    }

    pub fn issue(&self, Bearer { id, first_name }: &Bearer) -> Token {
        let name = first_name.as_ref().map_or("", Name::as_str).as_bytes();
        let signature = self.mac(*id, name).finalize().into_bytes();
        let parts = [&id.0[..], name, &signature].into_iter().filter(|part| !part.is_empty());
        Token(parts.map(hex::encode).collect::<Vec<_>>().join("."))
    }

    pub fn verify(&self, token: &Token) -> Option<Bearer> {
        let (signed, signature) = token.0.trim().rsplit_once('.')?;
        let (id, name) = signed.split_once('.').unwrap_or((signed, ""));
        let (id, name) = (id.parse().ok()?, hex::decode(name).ok()?);
        self.mac(id, &name).verify_slice(&hex::decode(signature).ok()?).ok()?;
        Some(Bearer { id, first_name: Name::stored(str::from_utf8(&name).ok()?).ok() })
    }

    /// Public, and different on each server.
    pub fn fingerprint(&self) -> String {
        hex::encode(&self.0.clone().finalize().into_bytes()[..4])
    }

    fn mac(&self, id: PlayerId, name: &[u8]) -> Hmac<Sha256> {
        self.0.clone().chain_update(id.0).chain_update(name)
    }
}
