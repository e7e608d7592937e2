//! A node set's `config`, whose keys may be dotted, nested or both, and the roles that it gives.

use std::collections::BTreeMap;

use super::Version;
use crate::finding::rules;
use crate::kinds::judge::suggesting;
use crate::kinds::{At, Judge};
use crate::yaml::Edit;

rules! {
    CONFIG = Error("es-config", "Set each setting once, whether dotted or nested, and not both as a value and as a group.");
    RESERVED = Warning("es-reserved", "Leave this setting to the operator.");
    ROLES = Error("es-roles", "Use `node.roles` alone, from 7.9 on. Elasticsearch 8 no longer knows `node.master` and its like.");
    UNKNOWN_ROLE = Warning("es-unknown-role", "Use a role that Elasticsearch knows.");
}

const KNOWN_ROLES: &[&str] = &[
    "master",
    "data",
    "data_content",
    "data_hot",
    "data_warm",
    "data_cold",
    "data_frozen",
    "ingest",
    "ml",
    "remote_cluster_client",
    "transform",
    "voting_only",
];
const ROLE_FLAGS: &[&str] = &["master", "data", "ingest", "ml", "remote_cluster_client", "transform", "voting_only"];
const RESERVED_SETTINGS: &[&str] = &[
    "cluster.name",
    "cluster.initial_master_nodes",
    "discovery.seed_hosts",
    "discovery.seed_providers",
    "network.host",
    "network.publish_host",
    "node.name",
    "path.data",
    "path.logs",
    "xpack.security.enabled",
    "xpack.security.authc.reserved_realm.enabled",
    "xpack.security.http.ssl.certificate",
    "xpack.security.http.ssl.enabled",
    "xpack.security.http.ssl.key",
    "xpack.security.transport.ssl.enabled",
    "xpack.security.transport.ssl.verification_mode",
];

pub struct Config<'a> {
    /// Each value under its full dotted name, in the order of the text.
    settings: Vec<(String, At<'a>)>,
    at: At<'a>,
}

impl<'a> Config<'a> {
    pub fn of(node_set: &At<'a>) -> Self {
        fn flatten<'a>(at: &At<'a>, prefix: &str, settings: &mut Vec<(String, At<'a>)>) {
            for (key, value) in at.members() {
                match value.node() {
                    Some(node) if node.is_map() => flatten(&value, &format!("{prefix}{key}."), settings),
                    Some(_) => settings.push((format!("{prefix}{key}"), value)),
                    None => {}
                }
            }
        }
        let mut config = Self { settings: Vec::new(), at: node_set.get("config") };
        flatten(&config.at, "", &mut config.settings);
        config
    }

    pub fn get(&self, name: &str) -> Option<&At<'a>> {
        self.settings.iter().find(|(other, _)| other == name).map(|(_, at)| at)
    }

    fn flags(&self) -> impl Iterator<Item = (&str, &At<'a>)> {
        self.settings
            .iter()
            .filter_map(|(name, at)| Some((name.strip_prefix("node.").filter(|role| ROLE_FLAGS.contains(role))?, at)))
    }

    /// None if they come from a variable. With no settings, a node has every role but `voting_only`.
    pub fn roles(&self) -> Option<Vec<&'a str>> {
        match self.get("node.roles") {
            Some(roles) if roles.shown().contains("${") => None,
            Some(roles) => Some(
                roles
                    .items()
                    .map(|role| role.shown())
                    .chain(roles.text().into_iter().flat_map(|text| text.split(',').map(str::trim)))
                    .collect(),
            ),
            None => Some(self.roles_by_flags()),
        }
    }

    pub fn roles_by_flags(&self) -> Vec<&'a str> {
        let flag =
            |role: &str| self.flags().find(|(name, _)| *name == role).map(|(_, at)| at.is_true() || at.is("true"));
        // Transforms follow the data role unless they are set themselves.
        let by_default = |role: &str| role != "voting_only" && (role != "transform" || flag("data") != Some(false));
        ROLE_FLAGS.iter().copied().filter(|role| flag(role).unwrap_or_else(|| by_default(role))).collect()
    }

    pub fn check(&self, judge: &mut Judge, version: Option<Version>) {
        let mut seen: BTreeMap<&str, &At> = BTreeMap::new();
        for (name, at) in &self.settings {
            let group = format!("{name}.");
            let inside = seen
                .range(group.as_str()..)
                .next()
                .filter(|(other, _)| other.starts_with(&group))
                .map(|(_, other)| other);
            let around = || {
                name.match_indices('.')
                    .map(|(dot, _)| &name[..dot])
                    .chain([name.as_str()])
                    .find_map(|prefix| seen.get(prefix))
            };
            if let Some(other) = inside.or_else(around) {
                judge.add(
                    CONFIG
                        .on(at, format!("`{name}` clashes with a setting above."))
                        .related("the other", other.path())
                        .on_key(),
                );
            }
            seen.insert(name, at);
            let demands_certificates = name == "xpack.security.http.ssl.client_authentication" && at.is("required");
            judge.when(
                RESERVED_SETTINGS.contains(&name.as_str()) || demands_certificates,
                &RESERVED,
                at,
                format_args!("The operator manages `{name}`, and overriding it is not supported."),
            );
        }
        self.check_roles(judge, version);
    }

    fn check_roles(&self, judge: &mut Judge, version: Option<Version>) {
        let listed = self.get("node.roles");
        let removals = || self.flags().map(|(_, at)| Edit::remove(&at.path()));
        for (role, flag) in self.flags().filter(|(_, flag)| {
            flag.flag().is_none() && !matches!(flag.text(), Some("true" | "false")) && !flag.shown().contains("${")
        }) {
            judge.add(CONFIG.on(flag, format!("`node.{role}` must be true or false.")));
        }
        match (listed, self.flags().next()) {
            (Some(listed), _) if version.is_some_and(|version| version < [7, 9, 0]) => {
                judge.add(ROLES.on(listed, "`node.roles` needs Elasticsearch 7.9 or later."))
            }
            (Some(listed), Some((role, flag))) if !listed.is_zero() || version >= Some([8, 0, 0]) => {
                judge.add(
                    ROLES
                        .on(flag, format!("`node.{role}` cannot be combined with `node.roles`."))
                        .fix("Remove the old flags", removals()),
                );
            }
            (None, Some((role, flag))) if version >= Some([8, 0, 0]) => {
                let edits = [Edit::set(&self.at.path().join("node.roles"), self.roles_by_flags())]
                    .into_iter()
                    .chain(removals());
                judge.add(
                    ROLES
                        .on(flag, format!("Elasticsearch 8 and later do not start with `node.{role}`."))
                        .fix("Turn the flags into node.roles", edits),
                );
            }
            _ => {}
        }
        for role in listed.into_iter().flat_map(At::items) {
            if let Some(text) = role.text().filter(|text| !KNOWN_ROLES.contains(text) && !text.contains("${")) {
                judge.add(suggesting(
                    UNKNOWN_ROLE.on(&role, format!("There is no role `{text}`.")),
                    text,
                    KNOWN_ROLES.iter().copied(),
                ));
            }
        }
    }
}
