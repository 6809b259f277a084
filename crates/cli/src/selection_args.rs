//! The flags by which `games`, `export` and `reproduce` select games.

use std::ops::RangeInclusive;

use clap::builder::TypedValueParser;
use kriegbench_board::{Color, Ending, side_name};
use kriegbench_experiments::registry;
use kriegbench_game::{Event, Variant};
use kriegbench_report::PAIR_SCORES;
use kriegbench_tournament::Run;
use kriegbench_tournament::analysis::filter::{Endings, Filter, Score, Seat};
use kriegbench_tournament::analysis::{Order, Selection};
use kriegbench_tournament::config::{Node, Origin, find_engine};

use crate::exit::Failure;
use crate::options::{self, one_of};

#[derive(clap::Args)]
#[command(next_help_heading = "Which games")]
pub(crate) struct SelectionArgs {
    /// The game with this id, or with this part of an id
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    game: Option<String>,
    /// The games of this engine, or of this level of a calibration or line of an audit
    #[arg(long, value_name = "NAME")]
    engine: Option<String>,
    /// The games against this one
    #[arg(long, value_name = "NAME")]
    against: Option<String>,
    /// The colour of --engine
    #[arg(long, ignore_case = true, value_parser = one_of(Color::ALL.map(|it| (side_name(it), it)).into_iter()))]
    side: Option<Color>,
    /// The result, for --engine or as it is written
    #[arg(long, ignore_case = true, value_parser = results())]
    result: Option<Score>,
    /// The points of --engine in both games of the pair
    #[arg(long, value_name = "SCORE", ignore_case = true, value_parser = pair_scores())]
    pair_score: Option<RangeInclusive<u8>>,
    /// The variant
    #[arg(long, ignore_case = true, value_parser = options::variants())]
    variant: Option<Variant>,
    /// How the game ended. A fault is a crash, a stall, an illegal move, nonsense or time
    #[arg(long, ignore_case = true, value_parser = endings())]
    ending: Option<Endings>,
    /// The games with at least so many plies
    #[arg(long, value_name = "N")]
    min_plies: Option<u64>,
    /// The games with at most so many plies
    #[arg(long, value_name = "N")]
    max_plies: Option<u64>,
    /// What either side did at some time in the game
    #[arg(long, ignore_case = true, value_parser = one_of(Event::all().map(|it| (it.name(), it))))]
    event: Option<Event>,
    /// The order. `plies` has the shortest game first, and `upset` the least expected result
    #[arg(long, value_name = "ORDER", default_value = "schedule", ignore_case = true, value_parser = orders())]
    sort: Order,
    /// Only the first so many
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    limit: Option<u32>,
}

fn results() -> impl TypedValueParser<Value = Score> {
    use Score::{OfSubject, OfWhite};
    let words = [("win", OfSubject(2)), ("draw", OfWhite(1)), ("loss", OfSubject(0))];
    one_of(words.into_iter().chain([
        ("1-0", OfWhite(2)),
        ("0-1", OfWhite(0)),
        ("1/2-1/2", OfWhite(1)),
    ]))
}

fn pair_scores() -> impl TypedValueParser<Value = RangeInclusive<u8>> {
    let points = PAIR_SCORES.into_iter().zip((0..).map(|half| [half; 2]));
    let scores = [("lost", [0, 1]), ("won", [3, 4])].into_iter().chain(points);
    one_of(scores).map(|[least, most]| least..=most)
}

fn endings() -> impl TypedValueParser<Value = Endings> {
    let each = Ending::all().map(|ending| (ending.word(), Endings::One(ending)));
    one_of(each.chain([("fault", Endings::Fault)]))
}

fn orders() -> impl TypedValueParser<Value = Order> {
    let orders = [Order::Schedule, Order::ShortestFirst, Order::LongestFirst, Order::Upset];
    one_of(["schedule", "plies", "longest", "upset"].into_iter().zip(orders))
}

impl SelectionArgs {
    pub(crate) fn select<'a>(
        &self,
        run: &'a Run,
        watch: &'a dyn Fn(u64, u64),
    ) -> Result<Selection<'a>, Failure> {
        self.check(run)?;
        let seat = |flag, name: &Option<String>| name.as_ref().map(|name| seat(run, flag, name));
        let filter = Filter {
            engine: seat("--engine", &self.engine).transpose()?,
            against: seat("--against", &self.against).transpose()?,
            side: self.side,
            result: self.result,
            pair_half_points: self.pair_score.clone(),
            variant: self.variant,
            ending: self.ending,
            min_plies: self.min_plies,
            max_plies: self.max_plies,
            event: self.event,
        };
        let only = self.game.as_ref().map(|part| run.find(part)).transpose()?;
        let limit = self.limit.map(|limit| limit as usize);
        Ok(Selection { run, only, filter, order: self.sort, limit, watch })
    }

    /// Refuses the flags that would select every game, or none, whatever was played.
    fn check(&self, run: &Run) -> Result<(), Failure> {
        let of_subject = [
            ("--side", self.side.is_some() && self.result.is_none()),
            ("--pair-score", self.pair_score.is_some()),
            (
                "a win or a loss",
                self.side.is_none() && matches!(self.result, Some(Score::OfSubject(_))),
            ),
        ];
        let has_subject = self.engine.is_some() || self.against.is_some();
        let config = run.config();
        let reason = if let Some((what, _)) = of_subject.iter().find(|(_, is)| *is && !has_subject)
        {
            format!("{what} is that of an engine, so name one with --engine")
        } else if self.pair_score.is_some() && !config.design.has_pairs() {
            "--pair-score: this run was not played in pairs".to_owned()
        } else if let Some(variant) = self.variant.filter(|it| !config.variants.contains(it)) {
            let names: Vec<&str> = config.variants.iter().map(|it| it.name()).collect();
            format!("--variant {variant}: this run has only {}", names.join(", "))
        } else if self.min_plies.zip(self.max_plies).is_some_and(|(least, most)| least > most) {
            "--min-plies is above --max-plies".to_owned()
        } else {
            return Ok(());
        };
        Err(Failure::bad_input(reason))
    }
}

/// An engine's own name comes before an alias.
fn seat(run: &Run, flag: &str, name: &str) -> Result<Seat, Failure> {
    let node = Node::text_node("name", name, &Origin::Named(flag.to_owned()));
    find_engine(&node, &run.config().engines).map(|engine| Seat { engine, side: None }).or_else(
        |unknown| {
            let alias = registry::aliases(run)?.into_iter().find(|alias| alias.name == name);
            Ok(alias.ok_or(unknown)?.seat)
        },
    )
}
