// The page's games, from the JSON of data.rs. Users' text only ever becomes text nodes.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const SIDES = ["white", "black"];
const SIDE_NAMES = { white: "White", black: "Black" };

const squareIndex = (name) => name.charCodeAt(0) - 97 + 8 * (name[1] - 1);
const squareName = (index) => "abcdefgh"[index % 8] + ((index >> 3) + 1);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

const link = (href, ...children) => Object.assign(element("a", "", ...children), { href });

/** Text in which words between backticks are code. */
const prose = (text) => text.split(/(?<![^ (])`([^`]+)`(?!\w)/).map((part, at) => (at % 2 ? element("code", "", part) : part));

function unpack(text) {
  const [last, leading] = data.digits;
  const numbers = [];
  let [high, weight] = [0, 1];
  for (const digit of text) {
    if (leading.includes(digit)) {
      high += weight * leading.indexOf(digit);
      weight *= leading.length;
    } else {
      numbers.push(high * last.length + last.indexOf(digit));
      [high, weight] = [0, 1];
    }
  }
  return numbers;
}

const games = data.games.map((row) => {
  const game = Object.fromEntries(data.columns.map((column, at) => [column, row[at]]));
  const [variant, pair] = game.id.split("-");
  const [white, black] = SIDES.map((side) => data.players[game[side]]);
  return { ...game, ...game.more, variant, pair, white, black, ending: data.endings[game.ending] };
});

const pairKey = (game, first, second) => JSON.stringify([game.variant, game.pair, first.at(-1), second.at(-1)]);
const gamesByPair = new Map(games.map((game) => [pairKey(game, game.white, game.black), game]));

/** The other game of its pair, if the page has that. */
const twinOf = (game) => gamesByPair.get(pairKey(game, game.black, game.white));

/** The game with this id, or the only one whose id has this part. */
function findGame(part) {
  const found = games.filter((game) => game.id.includes(part));
  return found.length === 1 ? found[0] : undefined;
}

const replayLineOf = (game) => unpack(game.replay).map((number) => data.texts[number]).join("");

/** Each step, with its ply, its place among the attempts of that ply, and the number of its move. */
function stepsOf(game) {
  const numbers = unpack(game.steps);
  const notes = game.notes?.split(",") ?? [];
  const steps = [];
  let [ply, nth, number] = [1, 1, game.number ?? 1];
  for (let at = 0; at < numbers.length; ) {
    let shape = data.shapes[numbers[at++]];
    const squares = shape.includes("{") ? [squareName(numbers[at++]), squareName(numbers[at++])] : undefined;
    if (squares) shape = shape.replaceAll("{", squares[0]).replaceAll("}", squares[1]);
    const [flags, , text, ownText, said, capture, changes] = shape.split("|");
    const [isWhite, isMove, isPrivate, isSecret] = [..."wmps"].map((flag) => flags.includes(flag));
    const [side, note] = [isWhite ? "white" : "black", notes[steps.length]];
    steps.push({ ply, nth, number, side, isMove, isPrivate, isSecret, squares, text, ownText, said, note, capture, changes });
    [ply, nth] = isMove ? [ply + 1, 1] : [ply, nth + 1];
    if (isMove && !isWhite) number += 1;
  }
  return steps;
}

/** The letters on each square after `steps`, from a1 to h8. A merged piece has two. */
function menAfter(game, steps) {
  const men = Array(64).fill("");
  const changes = data.texts[game.setup] + steps.map((step) => step.changes).join("");
  for (const change of changes.split(",").slice(0, -1)) men[squareIndex(change)] = change.slice(2);
  return men;
}

/** The percentages of one layer of a belief after so many steps, from a1 to h8. */
function beliefAfter(game, side, done, layer) {
  const frames = game.beliefs?.[side] ?? [];
  let frame = done;
  while (frames[frame] === true) frame -= 1;
  const numbers = frames[frame]?.match(/../g).map((digits) => parseInt(digits, 36));
  const percents = numbers?.flatMap((number) => (number > 100 ? Array(number - 100).fill(0) : number));
  return percents?.slice(64 * layer, 64 * layer + 64);
}
