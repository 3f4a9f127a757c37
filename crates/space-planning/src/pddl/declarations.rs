//! Types, objects, variables, predicates and functions.

use std::collections::BTreeMap;

use super::model::{Function, Kind, ObjectId, Predicate, Type, TypeId, Variable, VariableId};
use super::reader::Reader;
use super::syntax::Node;
use crate::Error;

/// The most variables that can be in scope at once. It bounds the recursion of a join.
const MAX_VARIABLES: usize = 500;
/// The type `object`.
const ANY: TypeId = 0;

/// An item of a list such as `a b - t c`, with the names of its types: several after an `either`.
struct Typed<'n, 'a> {
    item: &'n Node<'a>,
    types: &'n [Node<'a>],
}

fn typed_list<'n, 'a>(nodes: &'n [Node<'a>]) -> Result<Vec<Typed<'n, 'a>>, Error> {
    let mut list: Vec<Typed> = Vec::new();
    let mut untyped = 0;
    let mut nodes = nodes.iter();
    while let Some(node) = nodes.next() {
        let named = match node.as_word() {
            Some("-") => nodes.next().ok_or_else(|| node.error("expected a type after `-`"))?,
            Some(word) if word.starts_with('-') => node,
            _ => {
                list.push(Typed { item: node, types: &[] });
                continue;
            }
        };
        let types = match named.head() {
            Some("either") if !named.tail().is_empty() => named.tail(),
            _ => std::slice::from_ref(named),
        };
        list[untyped..].iter_mut().for_each(|typed| typed.types = types);
        untyped = list.len();
    }
    Ok(list)
}

/// People also write `?x -block`, with no space.
fn type_name<'a>(node: &Node<'a>) -> Result<&'a str, Error> {
    Ok(node.name("the name of a type")?.trim_start_matches('-'))
}

impl<'a> Reader<'a, '_> {
    pub fn types_and_objects<'n>(
        &mut self,
        type_sections: impl Iterator<Item = &'n Node<'a>>,
        object_sections: impl Iterator<Item = &'n Node<'a>>,
    ) -> Result<(), Error>
    where
        'a: 'n,
    {
        self.declare_type("object");
        let mut parents: BTreeMap<TypeId, Vec<TypeId>> = BTreeMap::new();
        for section in type_sections {
            for Typed { item, types } in typed_list(section.tail())? {
                let child = self.declare_type(type_name(item)?);
                for parent in types {
                    parents.entry(child).or_default().push(self.declare_type(type_name(parent)?));
                }
            }
        }
        for section in object_sections {
            for Typed { item, types } in typed_list(section.tail())? {
                let name = item.name("the name of an object")?;
                let object = self.objects.declare(name) as ObjectId;
                if object as usize == self.model.objects.len() {
                    self.model.objects.push(name.to_owned());
                }
                let mut waiting = self.find_types(types)?;
                waiting.push(ANY);
                while let Some(next) = waiting.pop() {
                    let members = &mut self.model.types[next].objects;
                    if let Err(place) = members.binary_search(&object) {
                        members.insert(place, object);
                        waiting.extend(parents.get(&next).into_iter().flatten());
                        self.meter.hold(size_of::<ObjectId>())?;
                    }
                    self.meter.work(1)?;
                }
            }
        }
        Ok(())
    }

    fn declare_type(&mut self, name: &'a str) -> TypeId {
        let id = self.types.declare(name);
        if id == self.model.types.len() {
            self.model.types.push(Type { name: name.to_owned(), objects: Vec::new() });
        }
        id
    }

    fn find_types(&self, names: &[Node<'a>]) -> Result<Vec<TypeId>, Error> {
        let find =
            |node| self.types.get(type_name(node)?).map_or_else(|| self.types.find(node), Ok);
        names.iter().map(find).collect()
    }

    /// The type that has the objects of all those named.
    fn union(&mut self, names: &[Node<'a>]) -> Result<TypeId, Error> {
        let (ids, types) = (self.find_types(names)?, &mut self.model.types);
        if ids.len() <= 1 {
            return Ok(ids.first().copied().unwrap_or(ANY));
        }
        let names: Vec<&str> = ids.iter().map(|&id| &*types[id].name).collect();
        let name = format!("(either {})", names.join(" "));
        let mut objects: Vec<_> = ids.iter().flat_map(|&id| &types[id].objects).copied().collect();
        self.meter.hold(size_of_val(&objects[..]))?;
        objects.sort_unstable();
        objects.dedup();
        types.push(Type { name, objects });
        Ok(types.len() - 1)
    }

    /// Declares variables, and brings them into scope. The caller takes them out again.
    pub fn variables(&mut self, nodes: &[Node<'a>]) -> Result<Vec<VariableId>, Error> {
        let mut declared: Vec<VariableId> = Vec::new();
        for Typed { item, types } in typed_list(nodes)? {
            let name = variable_name(item)?.to_owned();
            if declared.iter().any(|&other| self.model.variables[other].name == name) {
                return Err(item.error(format!("expected a new name, but `{name}` is taken")));
            }
            if self.scope.len() == MAX_VARIABLES {
                return Err(item.error(format!("more variables than the limit of {MAX_VARIABLES}")));
            }
            let of_type = self.union(types)?;
            declared.push(self.model.variables.len());
            self.scope.push(self.model.variables.len());
            self.model.variables.push(Variable { name, of_type });
        }
        Ok(declared)
    }

    /// The name and the arity in `(name ?a ?b - type)`. The variables may repeat.
    fn signature(&self, node: &Node<'a>) -> Result<(&'a str, usize), Error> {
        let name = node.first("a declaration such as `(at ?x ?y)`")?.name("a name")?;
        let parameters = typed_list(node.tail())?;
        for Typed { item, types } in &parameters {
            variable_name(item)?;
            self.find_types(types)?;
        }
        Ok((name, parameters.len()))
    }

    pub fn predicate(&mut self, node: &Node<'a>) -> Result<(), Error> {
        let (name, arity) = self.signature(node)?;
        match self.model.predicates.get(self.predicates.declare(name)) {
            Some(earlier) if earlier.arity != arity => return Err(redeclared(node, name)),
            Some(_) => {}
            None => {
                let predicate = Predicate { name: name.to_owned(), arity, kind: Kind::Static };
                self.model.predicates.push(predicate);
            }
        }
        Ok(())
    }

    pub fn function_list(&mut self, section: &Node<'a>) -> Result<(), Error> {
        for Typed { item, types } in typed_list(section.tail())? {
            if let Some(other) = types.iter().find(|node| type_name(node).ok() != Some("number")) {
                return Err(other.unsupported("object fluents"));
            }
            let (name, arity) = self.signature(item)?;
            match self.model.functions.get(self.functions.declare(name)) {
                Some(earlier) if earlier.arity != arity => return Err(redeclared(item, name)),
                Some(_) => {}
                None => {
                    let function =
                        Function { name: name.to_owned(), arity, values: BTreeMap::new() };
                    self.model.functions.push(function);
                }
            }
        }
        Ok(())
    }
}

fn variable_name<'a>(node: &Node<'a>) -> Result<&'a str, Error> {
    let name = node.as_word().filter(|word| word.starts_with('?') && word.len() > 1);
    name.ok_or_else(|| node.expected("a variable such as `?x`"))
}

fn redeclared(node: &Node<'_>, name: &str) -> Error {
    node.error(format!("`{name}` was declared before, with another number of parameters"))
}
