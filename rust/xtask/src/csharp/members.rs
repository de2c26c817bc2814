//! Writes the C# for one member of a class.

use super::listing::{ListedClass, ListedMember, MemberKind, Parameter, Signature};
use super::names;
use super::types::CsharpType;
use crate::error::{Result, TaskError};

/// The listing does not tell which functions await.
const COROUTINES: [(&str, &str); 1] = [("NsIconStudio", "capture")];
/// As many as `NsConnection.cs` takes.
const MOST_SIGNAL_ARGUMENTS: usize = 5;

pub struct MemberWriter<'a> {
    pub classes: &'a [ListedClass<'a>],
    pub owner: &'a str,
}

impl MemberWriter<'_> {
    /// `None` for a hook, which a game's script defines.
    pub fn write(&self, member: &ListedMember) -> Result<Option<String>> {
        let name = names::of_member(member.name);
        Ok(Some(match &member.kind {
            MemberKind::Constant(value) => constant(&name, value)?,
            MemberKind::Property { of, is_read_only } => self.property(&name, of, *is_read_only)?,
            MemberKind::Method(signature) => {
                let awaits = COROUTINES.contains(&(self.owner, member.name));
                self.method(&name, signature, awaits)?
            }
            MemberKind::Signal(signature) => self.event(&name, &signature.parameters)?,
            MemberKind::Hook(_) => return Ok(None),
        }))
    }

    /// A hook as a script must declare it: with the engine's classes in place of the wrappers.
    pub fn declare_hook(&self, name: &str, signature: &Signature) -> Result<String> {
        let mut parameters = Vec::new();
        for parameter in &signature.parameters {
            let of = self.type_of(engine_class(parameter.of, self.classes))?;
            let name = names::of_parameter(parameter.name);
            parameters.push(format!("{} {name}", of.name()));
        }
        let (result, name) = (self.result(signature)?, names::of_member(name));
        Ok(format!("{result} {name}({})", parameters.join(", ")))
    }

    fn property(&self, name: &str, of: &str, is_read_only: bool) -> Result<String> {
        let of = self.type_of(of)?;
        let head = format!("public {}{} {name}", names::hiding(name), of.name());
        let get = of.read(&format!("Native.Get(PropertyName.{name})"));
        if is_read_only {
            return Ok(format!("{head} => {get};"));
        }
        let set = format!("Native.Set(PropertyName.{name}, {})", of.write("value")?);
        Ok(format!(
            "{head}\n{{\n    get => {get};\n    set => {set};\n}}"
        ))
    }

    fn method(&self, name: &str, signature: &Signature, awaits: bool) -> Result<String> {
        let mut arguments = vec![format!("MethodName.{name}")];
        for parameter in &signature.parameters {
            let of = self.type_of(parameter.of)?;
            arguments.push(of.write(&names::of_parameter(parameter.name))?);
        }
        let (modifier, target) = match signature.is_static {
            true => ("static ", "Class"),
            false => ("", "Native"),
        };
        let mut result = self.result(signature)?;
        let mut body = format!("{target}.Call({})", arguments.join(", "));
        if awaits {
            result = format!("async Task<{result}>");
            body = format!("(await NsValues.Await({body}))");
        }
        if signature.result != "void" {
            body = self.type_of(signature.result)?.read(&body);
        }
        let parameters = self.declare(&signature.parameters)?;
        Ok(format!(
            "public {modifier}{result} {name}({parameters}) =>\n    {body};"
        ))
    }

    fn event(&self, name: &str, parameters: &[Parameter]) -> Result<String> {
        let count = parameters.len();
        if count > MOST_SIGNAL_ARGUMENTS {
            let signal = format!("the {count} arguments of {}.{name}", self.owner);
            return Err(TaskError::NoWrapper(signal));
        }
        let mut arguments = Vec::new();
        for (index, parameter) in parameters.iter().enumerate() {
            arguments.push(self.type_of(parameter.of)?.read(&format!("args[{index}]")));
        }
        let (parameters, arguments) = (self.declare(parameters)?, arguments.join(", "));
        Ok(format!(
            "\
public delegate void {name}EventHandler({parameters});

public event {name}EventHandler {name}
{{
    add => NsConnection.Add(Native, SignalName.{name}, value, {count}, args => value({arguments}));
    remove => NsConnection.Remove(Native, SignalName.{name}, value);
}}"
        ))
    }

    fn declare(&self, parameters: &[Parameter]) -> Result<String> {
        let mut declared = Vec::new();
        for parameter in parameters {
            let of = self.type_of(parameter.of)?;
            let mut text = format!("{} {}", of.name(), names::of_parameter(parameter.name));
            if let Some(default) = parameter.default {
                text = format!("{text} = {}", of.default(default)?);
            }
            declared.push(text);
        }
        Ok(declared.join(", "))
    }

    fn result(&self, signature: &Signature) -> Result<String> {
        match signature.result {
            "void" => Ok("void".into()),
            listed => Ok(self.type_of(listed)?.name()),
        }
    }

    fn type_of<'a>(&self, listed: &'a str) -> Result<CsharpType<'a>> {
        CsharpType::of(listed, self.classes)
    }
}

/// The engine's class that a class of the addon extends. Any other type is given back.
fn engine_class<'a>(name: &'a str, classes: &[ListedClass<'a>]) -> &'a str {
    let class = classes.iter().find(|class| class.name == name);
    class.map_or(name, |class| engine_class(class.base, classes))
}

/// The texts are the names of actions and groups.
fn constant(name: &str, value: &str) -> Result<String> {
    if value.starts_with('"') {
        Ok(format!(
            "public static readonly StringName {name} = {value};"
        ))
    } else if value.parse::<i64>().is_ok() {
        Ok(format!("public const long {name} = {value};"))
    } else if value.parse::<f64>().is_ok_and(f64::is_finite) {
        Ok(format!("public const double {name} = {value};"))
    } else {
        Err(TaskError::NoWrapper(format!("the constant {value}")))
    }
}
