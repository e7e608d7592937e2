//! Each cluster as it is once `defaults` are merged in: its name, its pools and its jobs.

use super::merge::{Merged, clusters};
use crate::finding::{one_of, rules};
use crate::formats::names::{self, NameForm};
use crate::kinds::{At, Judge};
use crate::yaml::Edit;

rules! {
    ENV_NAME = Error("environment-name", "Give an environment with clusters an `envName` of lowercase letters, digits and hyphens.");
    CLUSTER_NAME = Error("cluster-name", "Give each cluster its own lowercase name, short enough for a name in AKS of 63 characters.");
    JOBS = Error("jobs", "List at least one job in the cluster's `addons`, or in those of `defaults`.");
    DEFAULT_POOL = Error("default-pool", "Add a pool named `default` to the cluster or to `defaults`.");
    POOL_NAME = Error("pool-name", "Name a pool with a lowercase letter, and then up to 11 lowercase letters or digits.");
    PARTIAL_POOL = Warning("partial-pool", "Repeat all that the pool needs: it replaces the one in `defaults` whole.");
    AUTOSCALING = Warning("autoscaling", "Set `maxScale` above `scale` to autoscale, or remove it.");
    RECREATES_POOL = Warning("recreates-pool", "Make sure that the pool's pods can move, or add a new pool first.");
}

const MAX_AKS_NAME: usize = 63;

const POOL: NameForm = NameForm {
    test: |name| {
        name.len() <= 12 && names::is_label(name) && !name.contains('-') && name.as_bytes()[0].is_ascii_lowercase()
    },
    noun: "a pool's name",
    advice: POOL_NAME.summary,
};

pub fn check(judge: &mut Judge, spec: &At, old_spec: Option<At>) {
    let (all, environment) = (clusters(spec), spec.get("infra/envName"));
    if !all.is_empty() {
        judge.required_name(&ENV_NAME, &environment, &names::LABEL);
    }
    let earlier = old_spec.map(|old| clusters(&old)).unwrap_or_default();
    for cluster in &all {
        let name = cluster.get("name");
        judge.required_name(&CLUSTER_NAME, &name, &names::LABEL);
        // The environment's last character, `aks001`, the environment, a hyphen and the cluster.
        let length = 8 + environment.shown().len() + cluster.name().len();
        judge.when(
            length > MAX_AKS_NAME,
            &CLUSTER_NAME,
            &name,
            format_args!("With `envName`, the name in AKS has {length} characters, and 63 is the most."),
        );
        judge.when(
            cluster.get("addons/jobs").is_zero(),
            &JOBS,
            &cluster.own.get("addons/jobs"),
            "A cluster with no jobs ends in an error.",
        );
        pools(judge, cluster, earlier.iter().find(|old| old.name() == cluster.name()));
    }
    let named = all.iter().filter(|cluster| !cluster.name().is_empty());
    judge.unique(&CLUSTER_NAME, "cluster name", named.map(|cluster| (cluster.name(), cluster.get("name"))));
}

fn pools(judge: &mut Judge, cluster: &Merged, old: Option<&Merged>) {
    let (pools, old_pools) = (cluster.pools(), old.map(Merged::pools).unwrap_or_default());
    judge.when(
        pools.iter().all(|(name, _)| name != "default"),
        &DEFAULT_POOL,
        &cluster.own.get("infra/pools"),
        "AKS needs a pool named `default`.",
    );
    for (name, pool) in pools {
        judge.key_name(&POOL_NAME, &name, &pool, &POOL);
        let most = pool.get("maxScale");
        if most.int().zip(pool.get("scale").int()).is_some_and(|(most, least)| most < least) {
            judge.add(AUTOSCALING.on(&most, "`maxScale` is below `scale`, so the pool does not autoscale."));
        }
        let replaced = cluster.replaced_pool(name.clone()).unwrap_or_default();
        let lost: Vec<_> = ["vmSize", "scale"]
            .into_iter()
            .filter(|key| replaced.get(key).is_set() && !pool.get(key).is_set())
            .collect();
        if !lost.is_empty() {
            let copies = replaced
                .members()
                .filter(|(key, _)| !pool.key(key.clone()).is_set())
                .map(|(key, value)| Edit::set(&pool.path().join(&*key), value.to_json()));
            let finding = PARTIAL_POOL
                .on(&pool, format!("This pool does not inherit {} from the one in `defaults`.", one_of(lost)));
            judge.add(
                finding.related("the pool in defaults", replaced.path()).fix("Copy the rest here", copies).on_key(),
            );
        } else if let Some((_, before)) = old_pools.iter().find(|(old_name, _)| *old_name == name) {
            for key in ["vmSize", "maxPods", "nodeLabels", "nodeTaints"] {
                judge.unchanged(&RECREATES_POOL, &pool.get(key), &before.get(key), "recreates the pool");
            }
        }
    }
}
