//! Well-known text, in which a `.prj` file states a coordinate system:
//! `GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],…]`.

/// A keyword, and the texts and numbers in its brackets.
pub struct Node<'a> {
    keyword: &'a str,
    pub values: Vec<&'a str>,
    /// The index of the node in whose brackets it stands.
    pub parent: Option<usize>,
}

impl Node<'_> {
    pub fn is(&self, keywords: &[&str]) -> bool {
        keywords.iter().any(|keyword| keyword.eq_ignore_ascii_case(self.keyword))
    }

    pub fn number(&self, index: usize) -> Option<f64> {
        self.values.get(index)?.parse().ok()
    }
}

/// The nodes in the order in which they open, unless the brackets do not match.
pub fn parse(text: &str) -> Option<Vec<Node<'_>>> {
    let mut nodes: Vec<Node<'_>> = Vec::new();
    let mut open = None;
    let mut start = 0;
    let mut is_quoted = false;
    for (at, byte) in text.bytes().enumerate() {
        is_quoted ^= byte == b'"';
        if is_quoted || !b"[](),".contains(&byte) {
            continue;
        }
        let word = text[start..at].trim();
        start = at + 1;
        if b"[(".contains(&byte) {
            nodes.push(Node { keyword: word, values: Vec::new(), parent: open });
            open = Some(nodes.len() - 1);
        } else if let Some(node) = open.map(|index| &mut nodes[index]) {
            node.values.push(word.trim_matches('"'));
            if byte != b',' {
                open = node.parent;
            }
        }
    }
    (open.is_none() && !nodes.is_empty()).then_some(nodes)
}
