//! The programs that `problem.toml` names.

use toml::Spanned;

use super::Reader;
use super::keys::PathOrTable;
use crate::build::Source;
use crate::builtin::{self, BuiltIn};
use crate::model::protocol::Protocol;
use crate::package::Tool;
use crate::support::error::Result;

impl Reader<'_> {
    pub(super) fn built_in(&self) -> Result<Option<&'static BuiltIn>> {
        let Some(setting) = &self.keys.native else {
            return Ok(None);
        };
        let id = setting.get_ref();
        let Some(built_in) = builtin::find(id) else {
            let message = format!("no built-in problem is named `{id}`");
            let known = builtin::ALL.iter().map(|built_in| built_in.id);
            return Err(self.file.error(setting, message).suggest(id, known));
        };
        Ok(Some(built_in))
    }

    pub(super) fn reference(&self) -> Result<Option<Source>> {
        let Some(setting) = &self.keys.reference else {
            return Ok(None);
        };
        let path = self.existing_path(setting, setting.get_ref())?;
        Ok(Some(Source::tool(path).with_rules(&self.tool_rules)))
    }

    pub(super) fn validators(&self) -> Result<Vec<Tool>> {
        self.keys
            .validator
            .iter()
            .map(|setting| self.tool(setting))
            .collect()
    }

    pub(super) fn checkers(&self) -> Result<Vec<Tool>> {
        self.keys
            .checker
            .iter()
            .map(|setting| self.tool(setting))
            .collect()
    }

    pub(super) fn protocol(&self) -> Result<Protocol<Tool>> {
        match &self.keys.interactor {
            Some(setting) => Ok(Protocol::Interactive(self.tool(setting)?)),
            None => Ok(Protocol::Batch),
        }
    }

    pub(super) fn tool(&self, setting: &Spanned<PathOrTable>) -> Result<Tool> {
        let table = setting.get_ref().to_table();
        let path = self.existing_path(setting, &table.path)?;
        let source = Source {
            language: table.language,
            ..Source::tool(path).with_rules(&self.tool_rules)
        };
        Ok(Tool {
            source,
            convention: table.convention,
            arguments: table.args,
        })
    }
}
