//! What version 3 of the provider has in a `container` block, and how its names differ.

/// Blocks that repeat, and so are singular where Kubernetes has a list; then one odd spelling.
const RENAMED: &[(&str, &str)] = &[
    ("ports", "port"),
    ("volumeMounts", "volume_mount"),
    ("httpHeaders", "http_header"),
    ("volumeDevices", "volume_device"),
    ("hostIP", "host_ip"),
];

const PROBE: &str = "initial_delay_seconds period_seconds timeout_seconds success_threshold failure_threshold";

/// A block's attributes and its inner blocks, each in the order in which they are written.
pub fn contents(block: &str) -> (&'static str, &'static str) {
    match block {
        "container" => (
            "name image image_pull_policy command args working_dir restart_policy termination_message_path termination_message_policy stdin stdin_once tty",
            "port env env_from resources volume_mount volume_device startup_probe readiness_probe liveness_probe lifecycle security_context",
        ),
        "port" => ("name container_port protocol host_port host_ip", ""),
        "env" => ("name value", "value_from"),
        "value_from" => ("", "secret_key_ref config_map_key_ref field_ref resource_field_ref"),
        "secret_key_ref" | "config_map_key_ref" => ("name key optional", ""),
        "field_ref" => ("api_version field_path", ""),
        "resource_field_ref" => ("container_name resource divisor", ""),
        "env_from" => ("prefix", "config_map_ref secret_ref"),
        "config_map_ref" | "secret_ref" => ("name optional", ""),
        "resources" => ("requests limits", ""),
        "volume_mount" => ("name mount_path read_only sub_path sub_path_expr mount_propagation", ""),
        "volume_device" => ("name device_path", ""),
        "startup_probe" | "readiness_probe" | "liveness_probe" => (PROBE, "http_get exec tcp_socket grpc"),
        "lifecycle" => ("", "post_start pre_stop"),
        "post_start" | "pre_stop" => ("", "http_get exec tcp_socket"),
        "http_get" => ("path port scheme host", "http_header"),
        "http_header" => ("name value", ""),
        "exec" => ("command", ""),
        "tcp_socket" => ("port", ""),
        "grpc" => ("port service", ""),
        "security_context" => (
            "run_as_non_root run_as_user run_as_group read_only_root_filesystem allow_privilege_escalation privileged",
            "capabilities seccomp_profile se_linux_options",
        ),
        "capabilities" => ("add drop", ""),
        "seccomp_profile" => ("type localhost_profile", ""),
        "se_linux_options" => ("user role type level", ""),
        _ => ("", ""),
    }
}

/// Kubernetes' name for one of the provider's.
pub fn camel(name: &str) -> String {
    if let Some((camel, _)) = RENAMED.iter().find(|(_, snake)| *snake == name) {
        return (*camel).into();
    }
    let capitalised =
        |word: &str| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect::<String>();
    let mut words = name.split('_');
    words.next().map(String::from).into_iter().chain(words.map(capitalised)).collect()
}

/// The same inside a block where `port` is a number or name, and no list.
pub fn key_in(block: &str, name: &str) -> String {
    if name == "port" && block != "container" { name.into() } else { camel(name) }
}
