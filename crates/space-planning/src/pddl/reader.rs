//! Finds the sections of the two files, and reads them in the order in which they need each other.

use super::model::{Model, VariableId};
use super::names::Namespace;
use super::syntax::{Node, Source};
use crate::Error;
use crate::meter::Meter;

const DOMAIN_SECTIONS: &[&str] =
    &[":requirements", ":types", ":constants", ":predicates", ":functions", ":derived", ":action"];
const PROBLEM_SECTIONS: &[&str] =
    &[":domain", ":requirements", ":objects", ":init", ":goal", ":metric", ":length"];

/// A model in the making, and the names that are known so far.
pub struct Reader<'a, 'm> {
    pub model: Model,
    pub types: Namespace<'a>,
    pub objects: Namespace<'a>,
    pub predicates: Namespace<'a>,
    pub functions: Namespace<'a>,
    pub actions: Namespace<'a>,
    /// The variables that can be named here, the innermost last.
    pub scope: Vec<VariableId>,
    pub meter: &'m mut Meter,
}

pub fn read(domain: &Source, problem: &Source, meter: &mut Meter) -> Result<Model, Error> {
    let domain = domain.parse(meter)?;
    let domain = Definition::find(&domain, "domain", DOMAIN_SECTIONS)?;
    let problem = problem.parse(meter)?;
    let problem = Definition::find(&problem, "problem", PROBLEM_SECTIONS)?;
    if let Some(section) = problem.only(":domain")? {
        let [name] = section.operands("(:domain NAME)")?;
        if name.as_word() != Some(domain.name) {
            return Err(name.expected(&format!("`{}`, the name of the domain", domain.name)));
        }
    }

    let mut reader = Reader {
        model: Model::default(),
        types: Namespace::new("type"),
        objects: Namespace::new("object"),
        predicates: Namespace::new("predicate"),
        functions: Namespace::new("function"),
        actions: Namespace::new("action"),
        scope: Vec::new(),
        meter,
    };
    let objects = domain.all(":constants").chain(problem.all(":objects"));
    reader.types_and_objects(domain.all(":types"), objects)?;
    domain.all(":predicates").flat_map(Node::tail).try_for_each(|node| reader.predicate(node))?;
    domain.all(":functions").try_for_each(|section| reader.function_list(section))?;
    reader.derivations(&domain.all(":derived").collect::<Vec<_>>())?;
    domain.all(":action").try_for_each(|section| reader.action(section))?;
    reader.initial_state(problem.all(":init").flat_map(Node::tail))?;
    let no_goal = || problem.node.error("expected a `(:goal ..)` in this problem");
    let [goal] = problem.only(":goal")?.ok_or_else(no_goal)?.operands("(:goal CONDITION)")?;
    reader.model.goal = reader.formula(goal, true)?;
    if let Some(metric) = problem.only(":metric")? {
        reader.metric(metric)?;
    }
    Ok(reader.model)
}

/// A `(define (KIND NAME) SECTION ..)`.
struct Definition<'n, 'a> {
    node: &'n Node<'a>,
    name: &'a str,
    sections: &'n [Node<'a>],
}

impl<'n, 'a> Definition<'n, 'a> {
    fn find(file: &'n Node<'a>, kind: &str, known: &[&str]) -> Result<Self, Error> {
        let shape = format!("`(define ({kind} NAME) ..)`");
        // The oldest files start with a line of Lisp.
        let mut forms = file.items().iter().filter(|form| form.head() != Some("in-package"));
        let empty = || file.error(format!("expected {shape}, but the file holds nothing"));
        let node = forms.next().ok_or_else(empty)?;
        let (Some("define"), [title, sections @ ..]) = (node.head(), node.tail()) else {
            return Err(node.expected(&shape));
        };
        if title.head() != Some(kind) {
            return Err(title.expected(&format!("`({kind} NAME)`")));
        }
        let [name] = title.operands(&format!("({kind} NAME)"))?;
        if let Some(extra) = forms.next() {
            return Err(extra.expected(&format!("nothing after the `)` that ends the {kind}")));
        }
        for section in sections {
            let keyword = section.first(&format!("a section such as `({} ..)`", known[2]))?;
            match section.head().unwrap_or_default() {
                ":durative-action" => return Err(keyword.unsupported("durative actions")),
                ":process" | ":event" => return Err(keyword.unsupported("processes and events")),
                ":constraints" => return Err(keyword.unsupported("constraints and preferences")),
                ":task" | ":method" | ":htn" => return Err(keyword.unsupported("task networks")),
                word if known.contains(&word) => {}
                _ => return Err(keyword.unknown("section", known.iter().copied())),
            }
        }
        Ok(Self { node, name: name.name("a name")?, sections })
    }

    fn all(&self, keyword: &'static str) -> impl Iterator<Item = &'n Node<'a>> + use<'n, 'a> {
        self.sections.iter().filter(move |section| section.head() == Some(keyword))
    }

    fn only(&self, keyword: &'static str) -> Result<Option<&'n Node<'a>>, Error> {
        match self.all(keyword).nth(1) {
            Some(second) => Err(second.error(format!("expected only one `{keyword}`"))),
            None => Ok(self.all(keyword).next()),
        }
    }
}
