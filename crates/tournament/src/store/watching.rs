//! Keeping a manifest's record of its engines' files up to date while they play.

use std::sync::Arc;

use kriegbench_external::Watch;
use kriegbench_game::{Error, External};

use super::{EngineFiles, Manifest, nearby};

impl Manifest {
    /// Has each external engine watched from now on, with one watch for those that start alike.
    pub(crate) fn watch_engines(&mut self) {
        let engines = self.config.engines.iter_mut();
        let mut models: Vec<External> = Vec::new();
        for external in engines.filter_map(|engine| engine.external_mut()) {
            if let Some(model) = models.iter().find(|model| model.starts_like(external)) {
                external.program.watch.clone_from(&model.program.watch);
                continue;
            }
            let program = &mut external.program;
            // Without a temporary folder, all the files beside the engine count instead.
            if program.watch.is_none()
                && let Ok(watch) = Watch::new()
            {
                let code = [nearby::locate(&program.command), nearby::script(program)];
                code.iter().flatten().for_each(|path| watch.pin(path));
                program.watch = Some(Arc::new(watch));
            }
            models.push(external.clone());
        }
    }

    /// Records the files that the engines have opened since the last call. Tells whether there were any.
    pub(crate) fn note_opened_files(&mut self) -> Result<bool, Error> {
        self.update_files(|files, external, watch| {
            let opened = watch.take_opened();
            let opened =
                opened.map_err(Error::io("learn the files of", &external.program.command))?;
            if !opened.is_empty() {
                Arc::make_mut(files).add(external, watch, &opened);
            }
            Ok(())
        })
    }

    /// Forgets the files that turn out to be logs. Tells whether there were any.
    pub(crate) fn note_logs(&mut self) -> Result<bool, Error> {
        self.update_files(|files, external, watch| {
            Arc::make_mut(files).drop_logs(external, Some(watch));
            Ok(())
        })
    }

    /// Records what the engines have saved for themselves. Tells whether that has changed.
    pub(crate) fn note_state(&mut self) -> Result<bool, Error> {
        self.update_files(|files, external, _| {
            Arc::make_mut(files).note_state(external);
            Ok(())
        })
    }

    /// Calls `update` once for each watch, and gives the result to all of its engines.
    fn update_files(
        &mut self,
        update: impl Fn(&mut Arc<EngineFiles>, &External, &Watch) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        let mut done: Vec<(&Arc<Watch>, Arc<EngineFiles>)> = Vec::new();
        let mut has_changed = false;
        for engine in &self.config.engines {
            let Some(external) = engine.external() else { continue };
            let files = self.programs.get_mut(&engine.name).and_then(|own| own.files.as_mut());
            let Some((files, watch)) = files.zip(external.program.watch.as_ref()) else { continue };
            if let Some((_, shared)) = done.iter().find(|(known, _)| Arc::ptr_eq(known, watch)) {
                *files = shared.clone();
                continue;
            }
            let before = files.clone();
            update(files, external, watch)?;
            has_changed |= *files != before;
            done.push((watch, files.clone()));
        }
        Ok(has_changed)
    }
}
