//! Puts the validator's errors in plain words.

use jsonschema::ValidationError;
use jsonschema::error::{TypeKind, ValidationErrorKind as Kind};
use serde_json::Value;

use super::{keys, mistyped, pattern};
use crate::finding::{Finding, counted, did_you_mean, one_of, rules};
use crate::form::{Form, FormState, display};
use crate::formats;
use crate::schema::{Shape, Types};
use crate::yaml::{Node, Path};

rules! {
    ENUM = Error("enum", "The value is one of those that the schema lists.");
    RANGE = Error("range", "A number is within its bounds.");
    SIZE = Error("size", "A text, list or mapping is neither too short nor too long.");
    FORMAT = Error("format", "A text has the form that its `format` or `pattern` asks for.");
    DUPLICATE_ITEM = Error("duplicate-item", "Items that must differ, whole or by their key fields, do.");
    COMBINATION = Error("combination", "The fields that are set are allowed together.");
    UNCHECKED = Note("unchecked", "Part of the schema could not be applied, such as a `$ref` to a file that is not open.");
}

const LISTED_OPTIONS: usize = 10;

/// The place of an error, with what is needed to speak of it.
pub struct Site<'a> {
    pub form: Form<'a>,
    pub state: &'a FormState,
    pub path: Path,
    pub node: Option<Node<'a>>,
    pub shape: Shape<'a>,
}

impl<'a> Site<'a> {
    pub fn new(form: Form<'a>, state: &'a FormState, path: Path) -> Self {
        Self { node: form.document.get(&path), shape: form.shape_at(&path, state), form, state, path }
    }

    /// What to call the place at the start of a sentence.
    pub fn name(&self) -> String {
        match self.path.last().map(|segment| segment.as_key()) {
            Some(Some(key)) => format!("`{key}`"),
            Some(None) => "This item".into(),
            None => "The document".into(),
        }
    }

    /// The value in backticks, or "this" if it is long or secret.
    pub fn quoted(&self) -> String {
        let text =
            self.node.and_then(Node::text).filter(|text| (1..=60).contains(&text.len()) && !text.contains(['\n', '`']));
        text.filter(|_| !self.form.is_secret(&self.path, &self.shape)).map_or("this".into(), |text| format!("`{text}`"))
    }

    fn is_not(&self, what: &str) -> String {
        format!("{} is not {what}.", self.quoted().replacen("this", "This", usize::from(self.quoted() == "this")))
    }
}

pub fn all(form: Form, state: &FormState, errors: &[ValidationError]) -> Vec<Finding> {
    let mut findings: Vec<_> = errors.iter().flat_map(|error| one(form, state, error)).collect();
    keys::drop_echoes(&mut findings);
    // A value of the wrong type breaks other keywords too, and its type is the thing to say.
    findings.sort_by_key(|finding| finding.rule != mistyped::TYPE.id);
    findings
}

fn one(form: Form, state: &FormState, error: &ValidationError) -> Vec<Finding> {
    let site = Site::new(form, state, form.document.path_of(error.instance_path().as_str()).unwrap_or_default());
    let (path, name) = (site.path.clone(), site.name());
    let size = |bound: &str, limit: &u64, noun: &str| match (bound, limit) {
        ("at least", 1) => SIZE.at(path.clone(), format!("{name} must not be empty.")),
        _ => SIZE.at(path.clone(), format!("{name} must have {bound} {}.", counted(*limit as usize, noun))),
    };
    let finding = match error.kind() {
        Kind::Required { property } => {
            return keys::missing(&site, property.as_str().unwrap_or_default()).into_iter().collect();
        }
        Kind::AdditionalProperties { unexpected } | Kind::UnevaluatedProperties { unexpected } => {
            return unexpected.iter().map(|key| keys::unknown(&site, key)).collect();
        }
        Kind::AnyOf { context } | Kind::OneOfNotValid { context } => return alternatives(&site, context),
        Kind::Type { kind } => mistyped::explain(&site, types(kind)),
        Kind::Enum { options } => not_listed(&site, &options.as_array().into_iter().flatten().collect::<Vec<_>>()),
        Kind::Constant { expected_value } => not_listed(&site, &[expected_value]),
        Kind::Minimum { limit } | Kind::Maximum { limit } => RANGE.at(
            path,
            match (site.shape.get("minimum"), site.shape.get("maximum")) {
                (Some(low), Some(high)) if [low, high].contains(&limit) => {
                    format!("{name} must be from {low} to {high}.")
                }
                _ if matches!(error.kind(), Kind::Minimum { .. }) => format!("{name} must be {limit} or more."),
                _ => format!("{name} must be {limit} or less."),
            },
        ),
        Kind::ExclusiveMinimum { limit } => RANGE.at(path, format!("{name} must be more than {limit}.")),
        Kind::ExclusiveMaximum { limit } => RANGE.at(path, format!("{name} must be less than {limit}.")),
        Kind::MultipleOf { multiple_of } => RANGE.at(path, format!("{name} must be a multiple of {multiple_of}.")),
        Kind::MinLength { limit } => size("at least", limit, "character"),
        Kind::MaxLength { limit } => size("at most", limit, "character"),
        Kind::MinItems { limit } => size("at least", limit, "item"),
        Kind::MaxItems { limit } => size("at most", limit, "item"),
        Kind::AdditionalItems { limit } => size("at most", &(*limit as u64), "item"),
        Kind::MinProperties { limit } => size("at least", limit, "key"),
        Kind::MaxProperties { limit } => size("at most", limit, "key"),
        Kind::UnevaluatedItems { unexpected } => {
            SIZE.at(path, format!("{name} has {} too many.", counted(unexpected.len(), "item")))
        }
        Kind::Contains => COMBINATION.at(path, format!("{name} lacks an item that the schema asks for.")),
        Kind::MinContains { limit } => size("at least", limit, "matching item"),
        Kind::MaxContains { limit } => size("at most", limit, "matching item"),
        Kind::UniqueItems => return super::structure::repeated_items(&site.path, site.node, &[], &site.shape),
        Kind::Format { format } => bad_format(&site, format),
        Kind::Pattern { pattern } => {
            let text = site.node.and_then(Node::as_str).filter(|_| site.quoted() != "this");
            Finding {
                hint: pattern::advice(pattern, text, &site.shape),
                ..FORMAT.at(path, site.is_not("in the form that this field takes"))
            }
        }
        Kind::ContentEncoding { content_encoding: what } | Kind::ContentMediaType { content_media_type: what } => {
            FORMAT.at(path, site.is_not(&format!("valid {what}")))
        }
        Kind::PropertyNames { error } => keys::badly_named(&site, error),
        Kind::FalseSchema => COMBINATION.at(path, format!("{name} is not allowed here.")).on_key().fix_by_removing(),
        Kind::Not { schema } => forbidden(&site, schema),
        Kind::OneOfMultipleValid { .. } => several(&site),
        Kind::BacktrackLimitExceeded { .. } => {
            UNCHECKED.at(path, "Not checked: the schema's pattern takes too long on this value.")
        }
        Kind::Custom { message, .. } => FORMAT.at(path, message),
        _ => UNCHECKED.at(path, "Not checked: this part of the schema could not be applied."),
    };
    vec![finding]
}

fn types(kind: &TypeKind) -> Types {
    match kind {
        TypeKind::Single(name) => Types::named(&name.to_string().into()),
        TypeKind::Multiple(names) => Types::named(&names.iter().map(|name| name.to_string()).collect()),
    }
}

fn not_listed(site: &Site, options: &[&Value]) -> Finding {
    let texts: Vec<_> = options.iter().filter(|option| !option.is_null()).map(|option| display(option)).collect();
    let written = site.node.and_then(Node::text).unwrap_or_default();
    let meant = did_you_mean(written, texts.iter().map(String::as_str))
        .or(texts.first().filter(|_| texts.len() == 1).map(String::as_str));
    let message = match texts.len() {
        0..=LISTED_OPTIONS => format!("{} must be {}.", site.name(), one_of(&texts)),
        count => site.is_not(&format!("one of the {count} values allowed here")),
    };
    let finding = ENUM.at(site.path.clone(), message);
    match meant.and_then(|meant| options.iter().find(|option| display(option) == meant)) {
        // `Off` is listed, and was read as false.
        Some(option) if display(option) == written => mistyped::explain(site, Types::of_json(option)),
        Some(option) if texts.len() > 1 => {
            finding.hint(format!("Did you mean `{}`?", display(option))).fix_with((*option).clone())
        }
        Some(option) => finding.fix_with((*option).clone()),
        None => finding,
    }
}

fn bad_format(site: &Site, format: &str) -> Finding {
    let (noun, example) = match (formats::find(format), format) {
        (Some(format), _) => (format.noun, format.example),
        (_, "int32" | "int64") => {
            return RANGE
                .at(site.path.clone(), format!("{} is too large: it must fit in {} bits.", site.name(), &format[3..]));
        }
        (_, "byte") => {
            let finding = FORMAT.at(site.path.clone(), site.is_not("base64"));
            let is_secret = site.form.document.str_at(&["kind"]) == Some("Secret");
            return if is_secret { finding.hint("Encode it, or put it under `stringData`.") } else { finding };
        }
        (_, "duration") => ("a duration", "1h30m"),
        (_, "date-time" | "datetime" | formats::openapi::GO_TIME) => ("a date and time", "2027-01-31T09:00:00Z"),
        (_, "date") => ("a date", "2027-01-31"),
        (_, "time") => ("a time", "09:00:00Z"),
        (_, "email" | "idn-email") => ("an email address", "ops@example.com"),
        (_, "uri" | "iri" | "uri-reference") => ("a URL", "https://example.com/path"),
        (_, "ipv6") => ("an IPv6 address", "2001:db8::1"),
        (_, "uuid") => ("a UUID", "123e4567-e89b-42d3-a456-426614174000"),
        _ => return FORMAT.at(site.path.clone(), site.is_not(&format!("a valid {format}"))),
    };
    let finding = FORMAT.at(site.path.clone(), site.is_not(noun)).hint(format!("Write it like {example}."));
    let text = site.node.and_then(Node::as_str).unwrap_or_default();
    let is_valid = |mended: &String| {
        site.quoted() != "this" && formats::find(format).is_some_and(|format| (format.is_valid)(mended))
    };
    match [text.trim().into(), formats::quantity::mend(text)].into_iter().find(is_valid) {
        Some(mended) => finding.fix_with(mended),
        None => finding,
    }
}

fn forbidden(site: &Site, schema: &Value) -> Finding {
    let keys: Vec<_> = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    match keys[..] {
        [] => COMBINATION.at(site.path.clone(), site.is_not("allowed here")),
        [key] => {
            COMBINATION.at(site.path.join(key), format!("`{key}` is not allowed here.")).on_key().fix_by_removing()
        }
        [.., last] => COMBINATION
            .at(site.path.join(last), format!("{} cannot be set together.", one_of(&keys).replace("` or `", "` and `")))
            .on_key(),
    }
}

/// More than one branch of a `oneOf` fits.
fn several(site: &Site) -> Finding {
    let branches = site.shape.forks.iter().flat_map(|fork| &fork.branches).map(|(_, branch)| branch);
    let distinct =
        |key: &&str| !site.shape.forks.iter().all(|fork| fork.branches.iter().all(|(_, branch)| branch.requires(key)));
    let mut keys: Vec<_> = branches
        .flat_map(Shape::required)
        .filter(distinct)
        .filter(|key| site.node.and_then(|node| node.get(key)).is_some())
        .collect();
    keys.dedup();
    match keys[..] {
        [_, .., last] => COMBINATION.at(site.path.join(last), format!("Set only one of {}.", one_of(&keys))).on_key(),
        _ => COMBINATION
            .at(site.path.clone(), format!("{} could be meant in more than one of the schema's ways.", site.name()))
            .hint("Set a field that only one of them has."),
    }
}

/// No branch fits. Speaks of the one that is meant, or of what they all lack.
fn alternatives(site: &Site, branches: &[Vec<ValidationError>]) -> Vec<Finding> {
    let explain = |errors: &Vec<ValidationError>| all(site.form, site.state, errors);
    let is_here = |error: &&ValidationError| error.instance_path().as_str() == site.path.pointer();
    let wanted_types = |errors: &Vec<ValidationError>| {
        errors
            .iter()
            .filter(is_here)
            .find_map(|error| if let Kind::Type { kind } = error.kind() { Some(types(kind)) } else { None })
    };
    let (typed, mistyped): (Vec<_>, Vec<_>) = branches.iter().partition(|errors| wanted_types(errors).is_none());
    if typed.is_empty() {
        return vec![mistyped::explain(
            site,
            mistyped.into_iter().filter_map(wanted_types).fold(Types::NONE, |all, types| all | types),
        )];
    }
    let is_picked = site.state.picked_branches().iter().any(|(path, _)| *path == site.path);
    let fork =
        site.shape.forks.iter().find(|fork| {
            (fork.is_clear || is_picked) && fork.branches.iter().all(|(index, _)| *index < branches.len())
        });
    if let Some(fork) = fork {
        return explain(&branches[fork.branches[fork.chosen].0]);
    }
    let mut explained: Vec<_> = typed.into_iter().map(explain).collect();
    let options = site.shape.options();
    if !options.is_empty() {
        return vec![not_listed(site, &options)];
    }
    let lacking = |findings: &Vec<Finding>| {
        let key = |finding: &Finding| {
            (finding.rule == keys::REQUIRED.id && finding.path.parent() == site.path)
                .then(|| finding.path.last().map(ToString::to_string))?
        };
        Some(findings.iter().map(key).collect::<Option<Vec<_>>>()?.join("` with `"))
    };
    if let Some(keys) = explained
        .iter()
        .map(lacking)
        .collect::<Option<Vec<_>>>()
        .filter(|keys| keys.len() > 1 && keys.iter().all(|keys| !keys.is_empty()))
    {
        return vec![keys::REQUIRED.at(site.path.clone(), format!("{} needs {}.", site.name(), one_of(keys)))];
    }
    explained.sort_by_key(|findings| (findings.iter().filter(|finding| finding.is_on_key).count(), findings.len()));
    explained.into_iter().next().unwrap_or_default()
}
