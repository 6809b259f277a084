// A Kriegspiel bot that keeps a set of particles: whole boards that fit all that it has heard.
// It needs nothing but Node. kriegbench lists its candidates, so the move generator below only has
// to be good enough to imagine with: it knows nothing of en passant, or of the enemy's castling.
"use strict";

const [PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING] = [1, 2, 3, 4, 5, 6];
const LETTERS = " pnbrqk";
const VALUES = [0, 100, 300, 300, 500, 900, 0];
const MATE = 1500, STALEMATE = -800, NEVER_LEGAL = -1000;
const REPAIRS_PER_PARTICLE = 15;

const OPTIONS = {
  Particles: { value: 16, min: 1, max: 4096 },
  // The centipawns that it charges itself for an illegal attempt.
  ProbeFee: { value: 20, min: 0, max: 2000 },
};

// The board: an array of 64 numbers from a1 to h8. A side is 1 for White and -1 for Black, a man is
// its kind times its side, and an empty square is 0.

const SQUARES = [...Array(64).keys()];
const STRAIGHT = [[1, 0], [-1, 0], [0, 1], [0, -1]];
const DIAGONAL = [[1, 1], [1, -1], [-1, 1], [-1, -1]];
const LEAPS = [[1, 2], [2, 1], [-1, 2], [-2, 1], [1, -2], [2, -1], [-1, -2], [-2, -1]];
const BOTH = [...STRAIGHT, ...DIAGONAL];
const STEPS = [[], null, LEAPS, DIAGONAL, STRAIGHT, BOTH, BOTH];

const file = (square) => square & 7;
const rank = (square) => square >> 3;
const squareOf = (name) => name.charCodeAt(0) - 97 + 8 * (name.charCodeAt(1) - 49);
const kindOf = Math.abs;
const isOf = (man, side) => (side > 0 ? man > 0 : man < 0);
const valueOn = (board, square) => VALUES[kindOf(board[square])];
const distance = (a, b) => Math.max(Math.abs(file(a) - file(b)), Math.abs(rank(a) - rank(b)));

function kingOf(board, side) {
  // A king is mostly near its own first rank.
  for (let square = side > 0 ? 0 : 63; square >= 0 && square < 64; square += side) {
    if (board[square] === KING * side) return square;
  }
  throw new Error("a king is missing");
}

function menOf(board, side) {
  const men = [];
  for (let square = 0; square < 64; square++) if (isOf(board[square], side)) men.push(square);
  return men;
}

function readFen(fen) {
  const board = [];
  for (const mark of fen.split("/").reverse().join("")) {
    if (mark > "9") board.push(LETTERS.indexOf(mark.toLowerCase()) * (mark < "a" ? 1 : -1));
    else for (let n = 0; n < mark; n++) board.push(0);
  }
  return board;
}

function readMove(text) {
  const promotion = LETTERS.indexOf(text[4] ?? "q");
  return { from: squareOf(text), to: squareOf(text.slice(2)), promotion };
}

/** The lines along which `man` attacks from `from`, on an empty board. */
function raysOf(man, from) {
  const reach = [BISHOP, ROOK, QUEEN].includes(kindOf(man)) ? 7 : 1;
  return (STEPS[kindOf(man)] ?? [[-1, man], [1, man]]).map(([across, up]) => {
    const ray = [];
    for (let x = file(from) + across, y = rank(from) + up; ray.length < reach; x += across, y += up) {
      if (x < 0 || x > 7 || y < 0 || y > 7) break;
      ray.push(x + 8 * y);
    }
    return ray;
  });
}

const MEN = [...Array(13).keys()].map((index) => index - KING);
const RAYS = MEN.map((man) => SQUARES.map((from) => raysOf(man, from).filter((ray) => ray.length)));
const raysFrom = (man, from) => RAYS[man + KING][from];

// The side of a man that attacks one square from another on an empty board, and else 0.
const REACH = new Int8Array(64 * 64 * 16);
const reachIndex = (man, from, to) => 1024 * to + 16 * from + man + KING;
for (const man of MEN) {
  for (const from of SQUARES) {
    for (const to of raysFrom(man, from).flat()) REACH[reachIndex(man, from, to)] = Math.sign(man);
  }
}

/** Whether no man stands between two squares of one line. */
function isClear(board, from, to) {
  const step = Math.sign(file(to) - file(from)) + 8 * Math.sign(rank(to) - rank(from));
  let square = from + step;
  while (square !== to && !board[square]) square += step;
  return square === to;
}

/** Whether a man of `side` on `from` attacks `to`. */
function attacks(board, from, to, side) {
  if (REACH[reachIndex(board[from], from, to)] !== side) return false;
  return kindOf(board[from]) === KNIGHT || isClear(board, from, to);
}

// The squares from which any man could attack each square.
const SOURCES = SQUARES.map((to) => [QUEEN, KNIGHT].flatMap((man) => raysFrom(man, to).flat()));

/** Whether any man of `side` attacks `target`. It looks only at `squares`, if those are known. */
function isAttacked(board, target, side, squares = SOURCES[target]) {
  for (let n = 0; n < squares.length; n++) if (attacks(board, squares[n], target, side)) return true;
  return false;
}

const isInCheck = (board, side) => isAttacked(board, kingOf(board, side), -side);
const isCastling = (board, { from, to }) => kindOf(board[from]) === KING && distance(from, to) === 2;

/** Whether the move would be legal if the king were safe after it. */
function canGo(board, move, side) {
  const { from, to } = move;
  if (kindOf(board[to]) === KING) return false;
  if (isCastling(board, move)) {
    const between = to > from ? [to, to - 1] : [to, to + 1, to - 1];
    const isUnsafe = (square) => isAttacked(board, square, -side);
    return between.every((square) => !board[square]) && ![from, between[1]].some(isUnsafe);
  }
  if (kindOf(board[from]) !== PAWN) return !isOf(board[to], side) && attacks(board, from, to, side);
  if (file(from) !== file(to)) return isOf(board[to], -side);
  return !board[to] && !board[from + 8 * side];
}

function play(board, move, side) {
  const { from, to, promotion } = move;
  const after = board.slice();
  after[to] = kindOf(board[from]) === PAWN && rank(to) % 7 === 0 ? promotion * side : board[from];
  after[from] = 0;
  if (isCastling(board, move)) {
    after[(from + to) / 2] = ROOK * side;
    after[to > from ? from + 3 : from - 4] = 0;
  }
  return after;
}

/** The board after the move, or null if that is illegal. */
function tryMove(board, move, side) {
  if (!canGo(board, move, side)) return null;
  const after = play(board, move, side);
  return isInCheck(after, side) ? null : after;
}

/** All legal moves but castling, and some that are not legal. */
function movesOf(board, side) {
  const moves = [];
  for (const from of menOf(board, side)) {
    const add = (to) => moves.push({ from, to, promotion: QUEEN });
    const isPawn = kindOf(board[from]) === PAWN;
    for (const ray of raysFrom(board[from], from)) {
      for (const to of ray) {
        if (isPawn ? isOf(board[to], -side) : !isOf(board[to], side)) add(to);
        if (board[to]) break;
      }
    }
    if (isPawn) add(from + 8 * side);
    if (isPawn && rank(from) === (side > 0 ? 1 : 6)) add(from + 16 * side);
  }
  return moves;
}

/** The squares to which the king on `king` can go, if its enemies stand on `enemies`. */
function countFlights(board, king, enemies) {
  const man = board[king], side = Math.sign(man);
  let flights = 0;
  // It shields no square behind it.
  board[king] = 0;
  for (const ray of raysFrom(KING, king)) {
    if (!isOf(board[ray[0]], side) && !isAttacked(board, ray[0], -side, enemies)) flights++;
  }
  board[king] = man;
  return flights;
}

// The referee.

function checkLine(king, checker) {
  const across = file(checker) - file(king), up = rank(checker) - rank(king);
  if (across === 0) return "file";
  if (up === 0) return "rank";
  if (Math.abs(across) !== Math.abs(up)) return "knight";
  const risingIsLong = Math.abs(file(king) - rank(king)) < Math.abs(file(king) + rank(king) - 7);
  return (across === up) === risingIsLong ? "long" : "short";
}

/** The lines along which the king of `side` is in check, in the order of the alphabet. */
function checksOn(board, side) {
  if (!isInCheck(board, side)) return [];
  const king = kingOf(board, side);
  const checkers = menOf(board, -side).filter((from) => attacks(board, from, king, -side));
  return checkers.map((from) => checkLine(king, from)).sort();
}

function readAnswer(words) {
  const lines = ["file", "knight", "long", "rank", "short"];
  return {
    kind: words[0],
    capture: words.includes("capture") ? squareOf(words[words.indexOf("capture") + 1]) : null,
    victim: ["pawn", "piece"].find((word) => words.includes(word)),
    checks: lines.filter((line) => words.includes(line)).join(),
    endsGame: words.includes("end"),
  };
}

/** The board after the move, if it is legal and would draw this answer. */
function playIfAnswered(board, move, side, answer) {
  const victim = board[move.to];
  if (answer.capture !== (victim ? move.to : null)) return null;
  if (answer.victim && (kindOf(victim) === PAWN) !== (answer.victim === "pawn")) return null;
  const after = tryMove(board, move, side);
  return after && checksOn(after, -side).join() === answer.checks ? after : null;
}

// The bot.

/** Numbers from 0 to 1 that depend on the seed alone, so that games can be reproduced. */
function seededRandom(seed) {
  let state = Number(BigInt(seed) % 2147483646n) + 1;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

class ParticleBot {
  constructor(side, fen, seed) {
    const start = readFen(fen);
    this.side = side;
    this.random = seededRandom(seed);
    this.own = start.slice();
    for (const square of menOf(start, -side)) this.own[square] = 0;
    this.isChecked = isInCheck(start, side);
    this.particles = Array.from({ length: OPTIONS.Particles.value }, () => start);
  }

  pick(items) {
    return items[Math.floor(this.random() * items.length)];
  }

  attempt(candidates) {
    const moves = candidates.filter((text) => text !== "any");
    // For each particle, what all the moves need to know of the enemy.
    const enemy = -this.side;
    this.enemies = this.particles.map((board) => ({ men: menOf(board, enemy), king: kingOf(board, enemy) }));
    const isEnding = this.enemies[0].men.reduce((sum, at) => sum + valueOn(this.particles[0], at), 0) < 1000;
    const scores = moves.map((text) => this.score(readMove(text), isEnding) + 10 * this.random());
    return moves[scores.indexOf(Math.max(...scores))];
  }

  /** The mean gain where the move is legal, less the fee where it is not. */
  score(move, isEnding) {
    const { side, own } = this;
    // What our own men alone decide is the same in every particle.
    const moved = play(own, move, side), king = kingOf(moved, side);
    const mayBePinned = REACH[reachIndex(QUEEN, king, move.from)] && isClear(own, king, move.from);
    const mayExposeKing = this.isChecked || move.to === king || mayBePinned;
    const known = { isEnding, isGuarded: isAttacked(moved, move.to, side), men: menOf(moved, side) };
    let sum = 0, legal = 0;
    for (let n = 0; n < this.particles.length; n++) {
      const before = this.particles[n], enemy = this.enemies[n];
      if (!canGo(before, move, side)) continue;
      const after = play(before, move, side);
      if (mayExposeKing && isAttacked(after, king, -side, enemy.men)) continue;
      sum += this.gain(before, move, after, known, enemy);
      legal += 1;
    }
    if (legal === 0) return NEVER_LEGAL;
    return sum / legal - OPTIONS.ProbeFee.value * (1 - legal / this.particles.length);
  }

  /** What the move is worth if `before` is the truth. Your first idea goes here. */
  gain(before, { from, to }, after, { isEnding, isGuarded, men }, enemy) {
    const { side } = this, { king } = enemy;
    const isCheck = attacks(after, to, king, side);
    // A capture or a check tells the enemy where to look.
    const isNoticed = before[to] !== 0 || isCheck;
    let gain = valueOn(before, to) + valueOn(after, to) - valueOn(before, from);
    const stake = valueOn(after, to);
    const isInDanger = isAttacked(after, to, -side, enemy.men);
    if (isInDanger) gain -= stake * (isNoticed ? 0.9 : 0.5) * (isGuarded ? 0.7 : 1);
    else if (!isGuarded) gain -= stake * (isNoticed ? 0.15 : 0.02);
    if (kindOf(after[to]) === PAWN) gain += isEnding ? 40 : isGuarded ? 15 : 5;
    if (!isCheck && !isEnding) return gain;

    const flights = countFlights(after, king, men);
    if (flights === 0 && !movesOf(after, -side).some((reply) => tryMove(after, reply, -side))) {
      return isInCheck(after, -side) ? MATE : STALEMATE;
    }
    // Close in on the king, and take its squares away.
    return isEnding ? gain + 6 * (distance(from, king) - distance(to, king)) - 4 * flights : gain;
  }

  /** Keeps the particles that fit the answer, and makes up for the others. */
  hear(attempt, answer) {
    const isOfMove = answer.kind === "moved" || (answer.kind === "illegal" && attempt);
    if (!isOfMove || answer.endsGame) return;
    const move = attempt && readMove(attempt);
    if (answer.kind === "moved") this.trackOwnMen(move, answer);

    const old = this.particles;
    const fitting = old.map((board) => this.advance(board, move, answer)).filter(Boolean);
    for (let n = 0; n < REPAIRS_PER_PARTICLE * old.length && 2 * fitting.length < old.length; n++) {
      const repaired = this.advance(this.shake(this.pick(old)), move, answer);
      if (repaired) fitting.push(repaired);
    }
    if (!fitting.length) fitting.push(...old.map((board) => this.force(board, move, answer)));
    this.particles = old.map((_, index) => fitting[index] ?? this.pick(fitting));
  }

  trackOwnMen(move, { capture, checks }) {
    this.isChecked = !move && checks !== "";
    if (move) this.own = play(this.own, move, this.side);
    // If no man of ours stands there, a pawn that had passed it was taken en passant.
    else if (capture !== null) this.own[this.own[capture] ? capture : capture + 8 * this.side] = 0;
  }

  /** The particle after this answer, unless it would have drawn another. */
  advance(board, move, answer) {
    if (answer.kind === "illegal") return tryMove(board, move, this.side) ? null : board;
    if (move) return playIfAnswered(board, move, this.side, answer);
    const moves = movesOf(board, -this.side);
    while (moves.length) {
      const index = Math.floor(this.random() * moves.length);
      const after = playIfAnswered(board, moves[index], -this.side, answer);
      if (after) return after;
      moves[index] = moves.at(-1);
      moves.pop();
    }
    return null;
  }

  /** Puts a man on a random empty square, and a pawn never on the first or the last rank. */
  drop(board, man) {
    const square = this.pick(SQUARES);
    if (board[square] || (kindOf(man) === PAWN && rank(square) % 7 === 0)) this.drop(board, man);
    else board[square] = man;
  }

  /** The particle with an enemy man somewhere else, and now and then a second one. */
  shake(board) {
    const shaken = board.slice();
    const from = this.pick(menOf(board, -this.side));
    shaken[from] = 0;
    this.drop(shaken, board[from]);
    return this.random() < 0.3 ? this.shake(shaken) : shaken;
  }

  /** A last resort: a board that has at least our own men right, and what the answer gave away. */
  force(board, move, answer) {
    const { side } = this;
    let enemy = menOf(board, -side);
    const takeOut = (fits) => {
      const fitting = enemy.filter((square) => fits(kindOf(board[square]), square));
      const others = enemy.filter((square) => kindOf(board[square]) !== KING);
      const square = this.pick(fitting) ?? this.pick(others) ?? enemy[0];
      enemy = enemy.filter((other) => other !== square);
      return board[square];
    };
    const forced = this.own.slice();
    if (move && answer.capture !== null) takeOut((kind, at) => at === answer.capture && kind !== KING);
    for (const [square, kinds] of move ? [] : this.clues(answer)) {
      if (forced[square] || !enemy.length) continue;
      const man = takeOut((kind) => kinds.includes(kind));
      forced[square] = kindOf(man) === PAWN && rank(square) % 7 === 0 ? QUEEN * man : man;
    }
    const displaced = enemy.filter((square) => forced[square]);
    for (const square of enemy) forced[square] ||= board[square];
    for (const square of displaced) this.drop(forced, board[square]);
    return forced;
  }

  /** Where the enemy's move may have shown a man, and which kinds it could be. */
  clues({ capture, checks }) {
    const king = kingOf(this.own, this.side);
    const clues = checks.split(",").filter(Boolean).map((line) => {
      const kinds = { knight: [KNIGHT], file: [ROOK, QUEEN], rank: [ROOK, QUEEN] }[line] ?? [BISHOP, QUEEN];
      const isOpen = (at) => !this.own[at] && (line === "knight" || isClear(this.own, king, at));
      const onLine = raysFrom(kinds[0], king).flat().filter((at) => checkLine(king, at) === line);
      const squares = onLine.filter(isOpen);
      return [squares.includes(capture) ? capture : this.pick(squares), kinds];
    });
    return [...clues, [capture, []]].filter(([square]) => Number.isInteger(square));
  }

  /** The chance in percent of an enemy man on each square. */
  belief() {
    const counts = Array(64).fill(0);
    for (const board of this.particles) for (const square of menOf(board, -this.side)) counts[square]++;
    return counts.map((count) => Math.round((100 * count) / this.particles.length));
  }
}

// The protocol.

const say = (line) => process.stdout.write(`${line}\n`);
let bot, lastAttempt;

require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const [command, ...words] = line.trim().split(/\s+/);
  const after = (key) => words[words.indexOf(key) + 1];
  if (command === "uci") {
    say("id name ParticleBot");
    say("option name UCI_Variant type combo default kriegspiel var kriegspiel");
    say("option name Candidates type check default true");
    say("option name Takeover type check default true");
    for (const [name, { value, min, max }] of Object.entries(OPTIONS)) {
      say(`option name ${name} type spin default ${value} min ${min} max ${max}`);
    }
    say("uciok");
  } else if (command === "isready") {
    say("readyok");
  } else if (command === "setoption" && after("name") in OPTIONS) {
    OPTIONS[after("name")].value = Number(after("value"));
  } else if (command === "kriegspiel") {
    bot = new ParticleBot(after("side") === "white" ? 1 : -1, after("fen"), after("seed"));
  } else if (command === "attempt") {
    lastAttempt = words[0];
  } else if (command === "heard") {
    bot.hear(words[0] === "self" ? lastAttempt : null, readAnswer(words.slice(1)));
  } else if (command === "go") {
    lastAttempt = bot.attempt(words.slice(words.indexOf("candidates") + 1));
    say(`info belief ${bot.belief().join(" ")}\nbestmove ${lastAttempt}`);
  } else if (command === "quit") {
    process.exit();
  }
});
