//! The version, and the settings of the cluster as a whole.

use super::{Version, version};
use crate::finding::rules;
use crate::kinds::{At, Judge, kubernetes};

rules! {
    BETA_API = Warning("es-beta-api", "Use `elasticsearch.k8s.elastic.co/v1`, which takes the same fields.");
    VERSION = Error("es-version", "Write a version of 7, 8 or 9 in three parts, such as `9.1.3`.");
    END_OF_LIFE = Warning("es-end-of-life", "Plan an upgrade to 8 or 9.");
    FEATURE = Error("es-feature", "Use monitoring from 7.14 on with one cluster for each, API keys from 8.10 on, and client certificates only with TLS.");
    LICENCE = Note("es-licence", "Make sure that the operator has an enterprise licence.");
    CHANGE_BUDGET = Warning("es-change-budget", "Allow at least one pod to be added or to be down.");
}

pub fn check(judge: &mut Judge, root: &At) {
    let (spec, api) = (root.get("spec"), root.get("apiVersion"));
    if api.shown().ends_with("/v1beta1") {
        judge.add(BETA_API.on(&api, "`v1` supersedes `v1beta1`.").fix_with("elasticsearch.k8s.elastic.co/v1"));
    }
    let at = spec.get("version");
    match (at.node().and_then(|node| node.as_str()), version(root)) {
        (Some(text), None) => {
            let bare = text.trim_start_matches(['v', 'V']);
            let is_whole = |mended: &String| {
                mended.split('.').count() == 3
                    && mended.split('.').all(|part| part.parse::<u8>().is_ok_and(|number| number.to_string() == part))
            };
            let finding = VERSION.on(&at, format!("`{text}` is not a version in three parts."));
            judge.add(
                [bare.into(), format!("{bare}.0")]
                    .into_iter()
                    .find(is_whole)
                    .into_iter()
                    .fold(finding, |finding, mended| finding.fix_with(mended)),
            );
        }
        (_, Some([7, ..])) => judge.add(END_OF_LIFE.on(&at, "Elasticsearch 7 has reached its end of life.")),
        (_, Some([major, ..])) => judge.when(
            !(8..=9).contains(&major),
            &VERSION,
            &at,
            format_args!("The operator does not run Elasticsearch {major}."),
        ),
        _ => {}
    }
    features(judge, &spec, version(root));

    let budget = spec.get("updateStrategy/changeBudget");
    if [budget.get("maxSurge").int(), budget.get("maxUnavailable").int()] == [Some(0); 2] {
        judge.add(
            CHANGE_BUDGET
                .on(&budget.get("maxUnavailable"), "With both limits at 0, a rolling change can never start.")
                .fix_with(1),
        );
    }
    kubernetes::disruption_budget(judge, &spec.get("podDisruptionBudget/spec"));
    for service in ["http/service", "transport/service", "remoteClusterServer/service"].map(|keys| spec.get(keys)) {
        kubernetes::labels(judge, &service.get("metadata/labels"));
        kubernetes::service_spec(judge, &service.get("spec"), true);
    }
}

fn features(judge: &mut Judge, spec: &At, version: Option<Version>) {
    let mut needs = |at: At, [major, minor]: [u64; 2]| {
        let is_too_old = !at.is_zero() && version.is_some_and(|version| version < [major, minor, 0]);
        judge.when(is_too_old, &FEATURE, &at, format_args!("This needs Elasticsearch {major}.{minor} or later."));
    };
    let monitors = [spec.get("monitoring/metrics/elasticsearchRefs"), spec.get("monitoring/logs/elasticsearchRefs")];
    monitors.iter().for_each(|references| needs(references.clone(), [7, 14]));
    spec.each("remoteClusters")
        .map(|remote| remote.get("apiKey"))
        .chain([spec.get("remoteClusterServer/enabled")])
        .for_each(|at| needs(at, [8, 10]));
    for second in monitors.iter().filter_map(|references| references.items().nth(1)) {
        judge.add(FEATURE.on(&second, "Only one cluster can receive these."));
    }
    let (tls, authentication) = (spec.get("http/tls"), spec.get("http/tls/client/authentication"));
    if authentication.is_true() {
        let is_off = tls.get("selfSignedCertificate/disabled").is_true() && tls.get("certificate/secretName").is_zero();
        judge.when(is_off, &FEATURE, &authentication, "Client certificates need TLS, which is turned off.");
        judge.when(!is_off, &LICENCE, &authentication, "Client certificates need an enterprise licence.");
    }
}
