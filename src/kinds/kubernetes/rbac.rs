//! Roles and their bindings.

use super::metadata::selector;
use super::{At, Judge};
use crate::finding::{Rule, rules};
use crate::formats::names;

rules! {
    ROLE_RULE = Error("role-rule", "Give each rule `verbs`, and either `apiGroups` and `resources` or, in a ClusterRole, `nonResourceURLs`.");
    ROLE_REFERENCE = Error("role-reference", "Bind a ClusterRole, or in a RoleBinding also a Role, by its name.");
    SUBJECT = Error("subject", "Name a User, a Group or a ServiceAccount. Only the last has no `apiGroup`, and it has a namespace.");
}

const GROUP: &str = "rbac.authorization.k8s.io";

pub fn role(judge: &mut Judge, root: &At, is_namespaced: bool) {
    for rule in root.each("rules") {
        judge.require(&ROLE_RULE, &rule.get("verbs"));
        let urls = rule.get("nonResourceURLs");
        if urls.is_zero() {
            if rule.get("apiGroups").is_zero() {
                let finding = ROLE_RULE.on(&rule.get("apiGroups"), "The rule needs at least one of `apiGroups`.");
                judge.add(finding.hint("Name the resources' group. That of pods, services and the like is `\"\"`."));
            }
            judge.require(&ROLE_RULE, &rule.get("resources"));
        } else if is_namespaced {
            judge.add(ROLE_RULE.on(&urls, "Only a ClusterRole can have `nonResourceURLs`.").on_key());
        } else {
            let is_mixed = ["apiGroups", "resources", "resourceNames"].iter().any(|key| !rule.get(key).is_zero());
            judge.when(is_mixed, &ROLE_RULE, &urls, "One rule cannot cover both resources and `nonResourceURLs`.");
        }
    }
    if let Some(aggregation) = root.get("aggregationRule").if_set() {
        judge.require(&ROLE_RULE, &aggregation.get("clusterRoleSelectors"));
        aggregation.each("clusterRoleSelectors").for_each(|wanted| selector(judge, &wanted));
    }
}

pub fn binding(judge: &mut Judge, root: &At, is_namespaced: bool) {
    let role = root.get("roleRef");
    group(judge, &ROLE_REFERENCE, &role.get("apiGroup"));
    judge.required_among(
        &ROLE_REFERENCE,
        &role.get("kind"),
        if is_namespaced { &["Role", "ClusterRole"] } else { &["ClusterRole"] },
    );
    judge.required_name(&ROLE_REFERENCE, &role.get("name"), &names::SEGMENT);
    for subject in root.each("subjects") {
        judge.required_among(&SUBJECT, &subject.get("kind"), &["ServiceAccount", "User", "Group"]);
        judge.require(&SUBJECT, &subject.get("name"));
        match subject.get("kind").shown() {
            "ServiceAccount" => {
                judge.name(&SUBJECT, &subject.get("name"), &names::SUBDOMAIN);
                judge.forbid(&SUBJECT, &subject.get("apiGroup"), "for a ServiceAccount");
                if !is_namespaced {
                    judge.require(&SUBJECT, &subject.get("namespace"));
                }
            }
            "User" | "Group" => group(judge, &SUBJECT, &subject.get("apiGroup")),
            _ => {}
        }
    }
}

fn group(judge: &mut Judge, rule: &Rule, at: &At) {
    if !at.is_zero() && !at.is(GROUP) {
        judge.add(rule.on(at, format!("`apiGroup` must be `{GROUP}`.")).fix_with(GROUP));
    }
}
