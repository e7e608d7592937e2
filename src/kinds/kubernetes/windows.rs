//! What differs between pods for Windows and for Linux.

use super::{At, Judge};
use crate::finding::rules;
use crate::formats::names;

rules! {
    WINDOWS = Error("windows", "Use only the settings of the pod's `os`. Host processes need `hostNetwork`, and no other containers beside them.");
}

const LINUX_ONLY: &[&str] = &[
    "allowPrivilegeEscalation",
    "appArmorProfile",
    "capabilities",
    "fsGroup",
    "fsGroupChangePolicy",
    "privileged",
    "procMount",
    "readOnlyRootFilesystem",
    "runAsGroup",
    "runAsUser",
    "seLinuxChangePolicy",
    "seLinuxOptions",
    "seccompProfile",
    "supplementalGroupsPolicy",
];

pub fn options(judge: &mut Judge, options: &At) {
    judge.filled_name(&WINDOWS, &options.get("gmsaCredentialSpecName"), &names::SUBDOMAIN);
    let account = options.get("runAsUserName");
    [&account, &options.get("gmsaCredentialSpec")].into_iter().for_each(|at| judge.filled(&WINDOWS, at));
    let user = account.shown().split_once('\\').map_or(account.shown(), |(_, user)| user);
    let is_wrong = user.contains(|mark| r#""/\:;|=,+*?<>@[]"#.contains(mark));
    judge.when(is_wrong, &WINDOWS, &account, "This is not a Windows user's name, with or without a domain and `\\`.");
}

pub fn pod(judge: &mut Judge, pod: &At) {
    let shared = pod.get("securityContext");
    let own =
        || pod.each("containers").chain(pod.each("initContainers")).map(|container| container.get("securityContext"));
    for context in own().chain([shared.clone()]) {
        match pod.get("os/name").shown() {
            "linux" => judge.absent(&WINDOWS, &context.get("windowsOptions"), "in a Linux pod"),
            "windows" => {
                LINUX_ONLY.iter().for_each(|key| judge.absent(&WINDOWS, &context.get(key), "in a Windows pod"))
            }
            _ => {}
        }
    }
    let inherited = shared.get("windowsOptions/hostProcess");
    let flags: Vec<_> = own()
        .map(|context| context.get("windowsOptions/hostProcess").if_set().unwrap_or_else(|| inherited.clone()))
        .collect();
    let Some(first) = flags.iter().find(|flag| flag.is_true()) else { return };
    let is_mixed = !flags.iter().all(At::is_true) || inherited.flag() == Some(false);
    judge.when(is_mixed, &WINDOWS, first, "Either all of a pod's containers are host processes, or none.");
    if !pod.get("hostNetwork").is_true() {
        judge.add(WINDOWS.on(&pod.get("hostNetwork"), "Host processes need `hostNetwork: true`.").fix_with(true));
    }
}
