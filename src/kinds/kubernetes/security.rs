//! Security contexts, of containers and of pods.

use super::container::relative_path;
use super::{At, Judge, windows};
use crate::finding::rules;
use crate::formats::names;

rules! {
    SECURITY_CONTEXT = Error("security-context", "Use IDs from 0 to 2147483647, and privileges and profiles that agree with each other.");
    ROOT_USER = Warning("root-user", "Pick a user other than 0, or drop `runAsNonRoot`.");
}

const IDS: std::ops::RangeInclusive<i64> = 0..=i32::MAX as i64;

pub fn container(judge: &mut Judge, container: &At, pod: &At) {
    let context = container.get("securityContext");
    shared(judge, &context);
    let escalation = context.get("allowPrivilegeEscalation");
    let is_admin = context.get("privileged").is_true()
        || context.each("capabilities/add").any(|capability| capability.is("CAP_SYS_ADMIN"));
    judge.when(
        escalation.flag() == Some(false) && is_admin,
        &SECURITY_CONTEXT,
        &escalation,
        "A privileged container, or one with `CAP_SYS_ADMIN`, can always escalate.",
    );
    let mount = context.get("procMount");
    judge.filled(&SECURITY_CONTEXT, &mount);
    judge.when(
        mount.is("Unmasked") && pod.is_set() && pod.get("hostUsers").flag() != Some(false),
        &SECURITY_CONTEXT,
        &mount,
        "`Unmasked` needs `hostUsers: false` in the pod.",
    );

    let own_or_pods =
        |key: &'static str| context.get(key).if_set().unwrap_or_else(|| pod.get("securityContext").get(key));
    let (user, non_root) = (own_or_pods("runAsUser"), own_or_pods("runAsNonRoot"));
    if user.int() == Some(0) && non_root.is_true() {
        judge.add(
            ROOT_USER
                .on(&user, "User 0 is root, so `runAsNonRoot` keeps the container from starting.")
                .related("runAsNonRoot", non_root.path()),
        );
    }
}

pub fn pod(judge: &mut Judge, context: &At) {
    shared(judge, context);
    for group in context.each("supplementalGroups").chain([context.get("fsGroup")]) {
        judge.range(&SECURITY_CONTEXT, &group, IDS);
    }
    for key in ["fsGroupChangePolicy", "supplementalGroupsPolicy"] {
        judge.filled(&SECURITY_CONTEXT, &context.get(key));
    }
    judge.filled_among(&SECURITY_CONTEXT, &context.get("seLinuxChangePolicy"), &["Recursive", "MountOption"]);
    for sysctl in context.each("sysctls") {
        judge.required_name(&SECURITY_CONTEXT, &sysctl.get("name"), &names::SYSCTL);
    }
    judge.unique_texts(&SECURITY_CONTEXT, "sysctl", context.each("sysctls").map(|sysctl| sysctl.get("name")));
}

fn shared(judge: &mut Judge, context: &At) {
    if !context.is_set() {
        return;
    }
    windows::options(judge, &context.get("windowsOptions"));
    ["runAsUser", "runAsGroup"].into_iter().for_each(|key| judge.range(&SECURITY_CONTEXT, &context.get(key), IDS));
    for profile in [context.get("seccompProfile"), context.get("appArmorProfile")].into_iter().filter(At::is_set) {
        match profile.get("type").text() {
            Some("Localhost") => judge.require(&SECURITY_CONTEXT, &profile.get("localhostProfile")),
            Some(_) => {
                judge.forbid(&SECURITY_CONTEXT, &profile.get("localhostProfile"), "unless `type` is `Localhost`")
            }
            None => judge.require(&SECURITY_CONTEXT, &profile.get("type")),
        }
    }
    relative_path(judge, &SECURITY_CONTEXT, &context.get("seccompProfile/localhostProfile"));
}
