//! Sources, secrets, the schedule, routes and destruction.

use super::merge::{Merged, clusters};
use crate::finding::rules;
use crate::formats::cron::Schedule;
use crate::kinds::{At, Judge};
use crate::yaml::{Edit, Segment};

rules! {
    DESTROY_BUDGET = Error("destroy-budget", "To destroy an environment, set `deleteLimit` to exactly 99.");
    SUBSCRIPTION = Error("subscription", "Give the first subscription a name, and refer only to subscriptions in the list.");
    SOURCE = Error("source", "Give each source a `type` and a `url`, and a git source a `ref` too.");
    SOURCE_TOKEN = Error("source-token", "Use a token only with an `https://` URL.");
    DEVOPS_TOKEN = Warning("devops-token", "Start a token for Azure DevOps with `x:`.");
    VAULT_REFERENCE = Error("vault-reference", "Write a reference as `vault NAME` or `vault NAME FIELD`.");
    UNRESOLVED_REFERENCE = Warning("unresolved-reference", "Use references only in `state.access`, the `aad` fields and source tokens.");
    LITERAL_SECRET = Warning("literal-secret", "Put the secret in the key vault, and write `vault NAME` or `vault NAME FIELD` here.");
    SCHEDULE = Error("schedule", "Write five cron fields. Weekdays are 0 to 6, and a range cannot wrap around.");
    NEVER_MATCHES = Warning("never-matches", "Pick a date that occurs.");
    ADDONS_SCHEDULE = Warning("addons-schedule", "Set `infra.schedule`, which governs every step.");
    ROUTE = Error("route", "Use one of Azure's hop types, and an address only for `VirtualAppliance`.");
    DEFAULT_ROUTE = Warning("default-route", "Add a route for `0.0.0.0/0`, unless a gateway announces one.");
}

const HOP_TYPES: &[&str] = &["VirtualNetworkGateway", "VnetLocal", "Internet", "VirtualAppliance", "None"];

pub fn check(judge: &mut Judge, spec: &At) {
    let Some(infra) = spec.get("infra").if_set() else { return };
    let limit = infra.get("budget/deleteLimit");
    if spec.get("destroy").is_true() && limit.int() != Some(99) {
        judge.add(
            DESTROY_BUDGET
                .on(&limit, "`destroy` is refused unless `deleteLimit` is 99.")
                .related("destroy", spec.get("destroy").path())
                .fix_with(99),
        );
    }
    if let Some(first) = infra.each("az/subscription").next() {
        judge.require(&SUBSCRIPTION, &first.get("name"));
    }
    source(judge, &Merged::alone(infra.get("source")));
    let subscriptions: Vec<_> =
        infra.each("az/subscription").filter_map(|subscription| subscription.get("name").text()).collect();
    for cluster in clusters(spec) {
        source(judge, &cluster.inside("addons/source"));
        judge.refers(
            &SUBSCRIPTION,
            &cluster.get("infra/az/logAnalyticsWorkspace/subscriptionName"),
            "subscription",
            &subscriptions,
        );
    }
    for unread in spec
        .each("clusters")
        .chain([spec.get("defaults")])
        .map(|cluster| cluster.get("addons/schedule"))
        .filter(|schedule| !schedule.is_zero())
    {
        judge.add(ADDONS_SCHEDULE.on(&unread, "The operator never reads this schedule.").fix_by_removing());
    }
    references(judge, spec);
    schedule(judge, &infra.get("schedule"));
    routes(judge, &infra.get("az"));
}

fn source(judge: &mut Judge, source: &Merged) {
    let (kind, url, token) = (source.get("type"), source.get("url"), source.get("token"));
    if kind.is_zero() {
        let finding = SOURCE.on(&source.place_for("type"), "`type` is required: the operator does not assume git.");
        judge.add(if url.shown().contains([':', '@']) { finding.fix_with("git") } else { finding });
    }
    judge.when(url.is_zero(), &SOURCE, &source.place_for("url"), "`url` is required.");
    judge.when(
        kind.is("git") && source.get("ref").is_zero(),
        &SOURCE,
        &source.place_for("ref"),
        "A git source needs a `ref`.",
    );
    let Some((url_text, token_text)) = url.text().zip(token.text()).filter(|_| !kind.is("local")) else { return };
    if !url_text.starts_with("https://") {
        judge.add(
            SOURCE_TOKEN
                .on(&token, "The operator drops this token, since the URL does not start with `https://`.")
                .related("the URL", url.path()),
        );
    } else if ["dev.azure.com", "visualstudio.com"].iter().any(|host| url_text.contains(host))
        && !token_text.contains(':')
        && !token_text.starts_with("vault ")
    {
        judge.add(
            DEVOPS_TOKEN
                .on(&token, "Azure DevOps does not take a token without a prefix.")
                .fix("Add x:", [Edit::set(&token.path(), format!("x:{token_text}"))]),
        );
    }
}

fn references(judge: &mut Judge, at: &At) {
    at.members().map(|(_, inner)| inner).chain(at.items()).for_each(|inner| references(judge, &inner));
    let Some(text) = at.text() else { return };
    let is_reference = text.starts_with("vault ");
    let is_secret = ["`token`", "`access`", "`serverAppSecret`"].contains(&at.name().as_str());
    if !is_reference && !is_secret {
        return;
    }
    let path = at.path();
    let parent = path.parent().last().and_then(Segment::as_key).map(String::from).unwrap_or_default();
    let is_resolved = parent == "aad" || (is_secret && (parent == "state" || parent == "source"));
    match (is_reference, is_resolved) {
        (true, true) => judge.when(
            !(2..=3).contains(&text.split_whitespace().count()),
            &VAULT_REFERENCE,
            at,
            "`vault` must be followed by a secret's name and at most one field.",
        ),
        (true, false) => judge
            .add(UNRESOLVED_REFERENCE.on(at, "The operator looks up no references here, and uses this text as it is.")),
        (false, true) => judge.add(LITERAL_SECRET.on(at, "This secret is written out in the file.")),
        (false, false) => {}
    }
}

fn schedule(judge: &mut Judge, at: &At) {
    match at.text().map(Schedule::parse) {
        Some(Err(mistake)) => {
            let finding = SCHEDULE.on(at, mistake.message);
            judge.add(mistake.mended.into_iter().fold(finding, |finding, mended| finding.fix_with(mended)));
        }
        // Any five years have every date that exists, and any start will do.
        Some(Ok(schedule)) => judge.when(
            schedule.matches_from(0).next().is_none(),
            &NEVER_MATCHES,
            at,
            "This date never occurs, which to the operator means that changes may start at any time.",
        ),
        None => {}
    }
}

fn routes(judge: &mut Judge, az: &At) {
    for route in az.each("routes") {
        let (kind, address) = (route.get("nextHopType"), route.get("nextHopInIPAddress"));
        ["name", "addressPrefix", "nextHopType"].into_iter().for_each(|key| judge.require(&ROUTE, &route.get(key)));
        judge.among(&ROUTE, &kind, HOP_TYPES);
        match kind.text().filter(|kind| HOP_TYPES.contains(kind)) {
            Some("VirtualAppliance") => judge.require(&ROUTE, &address),
            Some(_) => judge.forbid(&ROUTE, &address, "unless the hop is a `VirtualAppliance`"),
            None => {}
        }
    }
    let lacks_default = az.get("outbound").is("userDefinedRouting")
        && !az.each("routes").any(|route| route.get("addressPrefix").is("0.0.0.0/0"));
    judge.when(
        lacks_default,
        &DEFAULT_ROUTE,
        &az.get("outbound"),
        "With `userDefinedRouting`, the clusters have no way out.",
    );
}
