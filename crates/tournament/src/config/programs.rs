//! Giving the engines of a stored run the programs that the user's config names.

use kriegbench_game::EngineConfig;

/// Each of `stored` gets the program of the one of `given` that has its name, or from which it was
/// varied. Tells for each whether it did.
pub fn adopt(stored: &mut [EngineConfig], given: &[EngineConfig]) -> Vec<bool> {
    // For each given engine: its name, what it was in the run, and what it is now.
    let mut models = Vec::new();
    for engine in given {
        let namesake = stored.iter().find(|known| known.name == engine.name);
        if let Some((then, now)) = namesake.and_then(EngineConfig::external).zip(engine.external())
        {
            models.push((&engine.name, then.clone(), now));
        }
    }
    let adopt_one = |engine: &mut EngineConfig| {
        let named = models.iter().find(|(name, ..)| **name == engine.name);
        let own = engine.external_mut()?;
        let twin = named.or(models.iter().find(|(_, then, _)| own.starts_like(then)));
        // A level may have arguments or variables of its own, for which the config does not vouch.
        let (_, _, now) = twin.or(models.iter().find(|(_, then, _)| own.has_place_of(then)))?;
        own.program.command.clone_from(&now.program.command);
        own.program.dir.clone_from(&now.program.dir);
        own.inputs.clone_from(&now.inputs);
        if twin.is_some() {
            own.program.args.clone_from(&now.program.args);
            own.env.clone_from(&now.env);
            own.barrier = None;
        }
        Some(())
    };
    stored.iter_mut().map(adopt_one).map(|adopted| adopted.is_some()).collect()
}
