//! What the names in a selector say of its arguments, and its encoding does not.

/// One for each argument.
pub struct Roles(Vec<Role>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Other,
    /// A string or a list of them, for which a Python path gives its text and not a URL.
    Text,
    /// Memory that the callee fills.
    Filled,
    /// Memory that the callee keeps and frees.
    Adopted,
    /// Whether the callee is to free the memory that it keeps.
    Frees,
    /// How many values the pointers before it are to: a number, or a range.
    Extent,
}

fn role_of(part: &str) -> Role {
    let part = part.to_ascii_lowercase();
    let text = ["path", "file", "directory", "string", "arguments"]
        .iter()
        .filter_map(|it| part.rfind(it))
        .max();
    match part.as_str() {
        "length" | "maxlength" | "count" | "maxcount" | "range" => Role::Extent,
        "freewhendone" => Role::Frees,
        "getbytes" | "getcharacters" | "getcstring" | "getvalue" | "read" => Role::Filled,
        _ if part.ends_with("nocopy") => Role::Adopted,
        _ if text > part.rfind("url") => Role::Text,
        _ => Role::Other,
    }
}

impl Roles {
    /// Nothing if no argument has a role.
    pub fn of(selector: &str) -> Option<Roles> {
        let roles: Vec<_> = selector.split(':').map(role_of).collect();
        (selector.contains(':') && roles.iter().any(|&it| it != Role::Other))
            .then_some(Roles(roles))
    }

    pub fn at(&self, index: usize) -> Role {
        self.0.get(index).copied().unwrap_or(Role::Other)
    }

    pub fn position(&self, role: Role) -> Option<usize> {
        self.0.iter().position(|&it| it == role)
    }
}
