//! Jobs and CronJobs.

use super::metadata::{OBJECT_NAME, selector, unmet};
use super::workload::{WORKLOAD_NUMBER, selects_own_pods};
use super::{At, Judge, pod};
use crate::finding::rules;
use crate::formats::cron::{self, Schedule};
use crate::formats::names;
use crate::kinds::judge::suggesting;

rules! {
    JOB_RESTART = Error("job-restart", "Give a Job's pods `restartPolicy: Never` or `OnFailure`, and only `Never` with a `podFailurePolicy`.");
    JOB_SELECTOR = Error("job-selector", "Leave a Job's selector and its labels to the server, or set `manualSelector: true`.");
    JOB_INDEXES = Error("job-indexes", "Use indexes only with `completionMode: Indexed`, and keep them within `completions`.");
    JOB_POLICY = Error("job-policy", "Give each failure rule an action, and either pod conditions or exit codes in rising order.");
    CRON_SCHEDULE = Error("cron-schedule", "Write five fields or a shorthand such as `@daily`, and put the zone in `timeZone`.");
    TIME_ZONE = Error("time-zone", "Use a name from the tz database, such as `Europe/Amsterdam` or `Etc/UTC`.");
}

/// The names of the zones and links in the tz database.
const ZONES: &str = include_str!("zones.txt");
const UID_LABELS: [&str; 2] = ["controller-uid", "batch.kubernetes.io/controller-uid"];
const NAME_LABELS: [&str; 2] = ["job-name", "batch.kubernetes.io/job-name"];

pub fn job(judge: &mut Judge, root: &At) {
    let (name, spec) = (root.get("metadata/name"), root.get("spec"));
    let (wanted, labels) = (spec.get("selector"), spec.get("template/metadata/labels"));
    if spec.get("manualSelector").is_true() {
        judge.require(&JOB_SELECTOR, &wanted);
        selector(judge, &wanted);
        selects_own_pods(judge, unmet(&wanted, &labels), &spec);
    } else {
        judge.when(
            name.shown().len() > 63,
            &OBJECT_NAME,
            &name,
            "A Job's name becomes a label, so it can have at most 63 characters.",
        );
        if wanted.get("matchLabels").members().any(|(key, _)| !NAME_LABELS.contains(&&*key)) {
            judge.absent(&JOB_SELECTOR, &wanted, "without `manualSelector: true`");
        }
        for key in UID_LABELS {
            judge.absent(&JOB_SELECTOR, &labels.key(key), "here, since the server sets it");
        }
        for label in NAME_LABELS.map(|key| labels.key(key)).into_iter().filter(|label| label.text() != name.text()) {
            judge.absent(&JOB_SELECTOR, &label, "to differ from the Job's name");
        }
    }
    if let Some(count) =
        spec.get("completions").int().filter(|count| *count > 0 && spec.get("completionMode").is("Indexed"))
    {
        let host = format!("{}-{}", name.shown(), count - 1);
        let is_wrong = !name.is_zero() && !names::is_label(&host);
        judge.when(
            is_wrong,
            &OBJECT_NAME,
            &name,
            format_args!("The last pod's host name, `{host}`, would not be a DNS label."),
        );
    }
    job_spec(judge, &spec);
}

pub fn cron_job(judge: &mut Judge, root: &At) {
    let (name, spec) = (root.get("metadata/name"), root.get("spec"));
    judge.when(name.shown().len() > 52, &OBJECT_NAME, &name, "A CronJob's name can have at most 52 characters.");
    schedule(judge, &spec.get("schedule"));
    let zone = spec.get("timeZone");
    judge.filled(&TIME_ZONE, &zone);
    if let Some(text) = zone.text().filter(|text| !ZONES.split_whitespace().any(|known| known == *text)) {
        judge.add(suggesting(
            TIME_ZONE.on(&zone, format!("There is no time zone `{text}`.")),
            text,
            ZONES.split_whitespace(),
        ));
    }
    for key in ["startingDeadlineSeconds", "successfulJobsHistoryLimit", "failedJobsHistoryLimit"] {
        judge.at_least(&WORKLOAD_NUMBER, &spec.get(key), 0);
    }
    let job = spec.get("jobTemplate/spec");
    judge.absent(&JOB_SELECTOR, &job.get("selector"), "in a CronJob");
    judge.forbid(&JOB_SELECTOR, &job.get("manualSelector"), "in a CronJob");
    if job.get("completionMode").is("Indexed") {
        judge.require(&JOB_INDEXES, &job.get("completions"));
    }
    job_spec(judge, &job);
}

fn schedule(judge: &mut Judge, at: &At) {
    judge.require(&CRON_SCHEDULE, at);
    let Some(text) = at.text() else { return };
    if text.contains("TZ") {
        judge.add(CRON_SCHEDULE.on(at, "The schedule cannot name a time zone."));
    } else if text.starts_with('@') {
        let is_known = cron::descriptor(text).is_some() || text.strip_prefix("@every ").is_some_and(cron::is_duration);
        judge.when(!is_known, &CRON_SCHEDULE, at, format_args!("`{text}` is not a shorthand for a schedule."));
    } else if let Err(mistake) = Schedule::parse(text) {
        let finding = CRON_SCHEDULE.on(at, mistake.message);
        judge.add(match mistake.mended {
            Some(mended) => finding.fix_with(mended),
            None => finding,
        });
    }
}

fn job_spec(judge: &mut Judge, spec: &At) {
    pod::template(judge, &spec.get("template"), &[], false);
    for key in [
        "parallelism",
        "completions",
        "activeDeadlineSeconds",
        "backoffLimit",
        "ttlSecondsAfterFinished",
        "backoffLimitPerIndex",
        "maxFailedIndexes",
    ] {
        judge.at_least(&WORKLOAD_NUMBER, &spec.get(key), 0);
    }
    let (restart, has_policy) = (spec.get("template/spec/restartPolicy"), spec.get("podFailurePolicy").is_set());
    if spec.get("template/spec").is_set() && (restart.is_zero() || restart.is("Always")) {
        judge.add(
            JOB_RESTART
                .on(&restart, "A Job's pods need a `restartPolicy` other than the default, `Always`.")
                .fix_with("Never"),
        );
    } else if has_policy && restart.is("OnFailure") {
        judge.add(JOB_RESTART.on(&restart, "With a `podFailurePolicy`, this must be `Never`.").fix_with("Never"));
    }
    let (manager, replacement) = (spec.get("managedBy"), spec.get("podReplacementPolicy"));
    judge.filled_name(&JOB_POLICY, &manager, &names::DOMAIN_PATH);
    judge.when(manager.shown().len() > 63, &JOB_POLICY, &manager, "`managedBy` can have at most 63 characters.");
    judge.filled_among(
        &JOB_POLICY,
        &replacement,
        if has_policy { &["Failed"] } else { &["Failed", "TerminatingOrFailed"] },
    );
    judge.at_most_items(&JOB_POLICY, &spec.get("podFailurePolicy/rules"), 20);
    spec.each("podFailurePolicy/rules").for_each(|rule| failure_rule(judge, &rule, spec));
    indexes(judge, spec);
}

fn failure_rule(judge: &mut Judge, rule: &At, spec: &At) {
    let (action, codes, conditions) = (rule.get("action"), rule.get("onExitCodes"), rule.get("onPodConditions"));
    judge.require(&JOB_POLICY, &action);
    let lacks_limit = action.is("FailIndex") && !spec.get("backoffLimitPerIndex").is_set();
    judge.when(lacks_limit, &JOB_POLICY, &action, "`FailIndex` needs `backoffLimitPerIndex`.");
    judge.when(
        codes.is_set() != conditions.is_zero(),
        &JOB_POLICY,
        rule,
        "A rule needs either `onExitCodes` or `onPodConditions`.",
    );
    for condition in conditions.items() {
        judge.required_name(&JOB_POLICY, &condition.get("type"), &names::QUALIFIED);
        judge.among(&JOB_POLICY, &condition.get("status"), &["True", "False", "Unknown"]);
    }
    if !codes.is_set() {
        return;
    }
    judge.require_all(&JOB_POLICY, &codes, &["operator", "values"]);
    let containers = spec.each("template/spec/containers").chain(spec.each("template/spec/initContainers"));
    let containers: Vec<_> = containers.filter_map(|container| container.get("name").text()).collect();
    judge.filled(&JOB_POLICY, &codes.get("containerName"));
    judge.refers(&JOB_POLICY, &codes.get("containerName"), "container", &containers);
    let values = codes.get("values");
    let numbers: Vec<_> = values.items().filter_map(|code| code.int()).collect();
    judge.when(!numbers.is_sorted_by(|a, b| a < b), &JOB_POLICY, &values, "The exit codes must rise, with none twice.");
    judge.when(
        codes.get("operator").is("In") && numbers.contains(&0),
        &JOB_POLICY,
        &values,
        "Exit code 0 is no failure.",
    );
}

fn indexes(judge: &mut Judge, spec: &At) {
    judge.filled(&JOB_INDEXES, &spec.get("completionMode"));
    if !spec.get("completionMode").is("Indexed") {
        for key in ["backoffLimitPerIndex", "maxFailedIndexes", "successPolicy"] {
            judge.absent(&JOB_INDEXES, &spec.get(key), "unless `completionMode` is `Indexed`");
        }
        return;
    }
    // In a Job it is 1 by default, but only if `parallelism` is left out too.
    if spec.get("parallelism").is_set() {
        judge.require(&JOB_INDEXES, &spec.get("completions"));
    }
    judge.range(&JOB_INDEXES, &spec.get("parallelism"), 0..=100_000);
    let completions = spec.get("completions").int().unwrap_or(1);
    if completions < 0 {
        return;
    }
    judge.range(&JOB_INDEXES, &spec.get("maxFailedIndexes"), 0..=completions);
    if !spec.get("backoffLimitPerIndex").is_set() {
        judge.absent(&JOB_INDEXES, &spec.get("maxFailedIndexes"), "without `backoffLimitPerIndex`");
    }
    if spec.get("successPolicy").is_set() {
        judge.require(&JOB_INDEXES, &spec.get("successPolicy/rules"));
    }
    for rule in spec.each("successPolicy/rules") {
        let (listed, count) = (rule.get("succeededIndexes"), rule.get("succeededCount"));
        judge.when(
            !listed.is_set() && !count.is_set(),
            &JOB_INDEXES,
            &rule,
            "A rule needs `succeededIndexes` or `succeededCount`.",
        );
        let total = if listed.is_set() { count_indexes(listed.shown(), completions) } else { Some(completions) };
        match total {
            Some(total) => judge.range(&JOB_INDEXES, &count, 0..=total),
            None => {
                judge.add(JOB_INDEXES.on(&listed, format!("List rising indexes below {completions}, as in `0,2-4`.")))
            }
        }
    }
}

/// None unless the list is well formed.
fn count_indexes(list: &str, completions: i64) -> Option<i64> {
    let (mut total, mut previous) = (0, -1);
    for run in list.split(',').filter(|_| !list.is_empty()) {
        let (first, last) = run.split_once('-').unwrap_or((run, run));
        let (first, last): (i64, i64) = (first.parse().ok()?, last.parse().ok()?);
        if first <= previous || last >= completions || (run.contains('-') && first >= last) {
            return None;
        }
        (total, previous) = (total + last - first + 1, last);
    }
    Some(total)
}
