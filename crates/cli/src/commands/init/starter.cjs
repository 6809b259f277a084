// A Kriegspiel bot that keeps a set of particles: whole boards that fit all that it has heard.
// It needs nothing but Node. kriegbench lists its candidates, so the move generator below only has
// to be good enough to imagine with: it knows nothing of en passant, or of the enemy's castling.
"use strict";

const VALUES = { p: 100, n: 300, b: 300, r: 500, q: 900, k: 0 };
const MATE = 1500, STALEMATE = -800, NEVER_LEGAL = -1000;
const REPAIRS_PER_PARTICLE = 30;

const OPTIONS = {
  Particles: { value: 16, min: 1, max: 4096 },
  // The centipawns that it charges itself for an illegal attempt.
  ProbeFee: { value: 20, min: 0, max: 2000 },
};

// The board: an array of 64 letters from a1 to h8, as in FEN, with "" for an empty square.

const SQUARES = [...Array(64).keys()];
const KINDS = new Map([..."pnbrqkPNBRQK"].map((man) => [man, man.toLowerCase()]));
const STRAIGHT = [[1, 0], [-1, 0], [0, 1], [0, -1]];
const DIAGONAL = [[1, 1], [1, -1], [-1, 1], [-1, -1]];
const LEAPS = [[1, 2], [2, 1], [-1, 2], [-2, 1], [1, -2], [2, -1], [-1, -2], [-2, -1]];
const BOTH = [...STRAIGHT, ...DIAGONAL];
const STEPS = { n: LEAPS, b: DIAGONAL, r: STRAIGHT, q: BOTH, k: BOTH };

const file = (square) => square % 8;
const rank = (square) => square >> 3;
const squareOf = (name) => name.charCodeAt(0) - 97 + 8 * (name[1] - 1);
const kindOf = (man) => KINDS.get(man);
const manOf = (kind, white) => (white ? kind.toUpperCase() : kind);
const belongsTo = (man, white) => man !== "" && man.charCodeAt(0) < 97 === white;
const menOf = (board, white) => SQUARES.filter((square) => belongsTo(board[square], white));
const kingOf = (board, white) => board.indexOf(white ? "K" : "k");
const valueOn = (board, square) => (board[square] ? VALUES[kindOf(board[square])] : 0);
const distance = (a, b) => Math.max(Math.abs(file(a) - file(b)), Math.abs(rank(a) - rank(b)));

function readFen(fen) {
  const rows = fen.split("/").reverse().join("");
  return [...rows].flatMap((mark) => (mark > "9" ? mark : Array(Number(mark)).fill("")));
}

function readMove(text) {
  return { from: squareOf(text), to: squareOf(text.slice(2)), promotion: text[4] };
}

/** The lines along which `man` attacks from `from`, on an empty board. */
function raysOf(man, from) {
  const ahead = man === "P" ? 1 : -1;
  const reach = "brq".includes(kindOf(man)) ? 7 : 1;
  return (STEPS[kindOf(man)] ?? [[-1, ahead], [1, ahead]]).map(([across, up]) => {
    const ray = [];
    for (let x = file(from) + across, y = rank(from) + up; ray.length < reach; x += across, y += up) {
      if (x < 0 || x > 7 || y < 0 || y > 7) break;
      ray.push(x + 8 * y);
    }
    return ray;
  });
}

const RAYS = new Map([...KINDS.keys()].map((man) => [man, SQUARES.map((from) => raysOf(man, from))]));
const [QUEEN_RAYS, KNIGHT_RAYS] = [RAYS.get("q"), RAYS.get("n")];

/** The squares that the man on `from` attacks. */
function attacks(board, from) {
  const found = [];
  for (const ray of RAYS.get(board[from])[from]) {
    for (const square of ray) {
      found.push(square);
      if (board[square] !== "") break;
    }
  }
  return found;
}

function attackers(board, target, white) {
  const found = [];
  for (const ray of QUEEN_RAYS[target]) {
    let steps = 0;
    while (steps < ray.length && board[ray[steps]] === "") steps++;
    if (steps === ray.length || !belongsTo(board[ray[steps]], white)) continue;
    const from = ray[steps];
    if (RAYS.get(board[from])[from].some((back) => back[steps] === target)) found.push(from);
  }
  for (const ray of KNIGHT_RAYS[target]) {
    if (ray.length && board[ray[0]] === (white ? "N" : "n")) found.push(ray[0]);
  }
  return found;
}

const checkers = (board, white) => attackers(board, kingOf(board, white), !white);

/** Where the man on `from` could go if its king were safe. */
function targets(board, from, white) {
  const kind = kindOf(board[from]);
  const attacked = attacks(board, from);
  if (kind !== "p") return attacked.filter((to) => !belongsTo(board[to], white));
  const found = attacked.filter((to) => belongsTo(board[to], !white));
  const step = white ? 8 : -8;
  if (board[from + step] === "") {
    found.push(from + step);
    if (rank(from) === (white ? 1 : 6) && !board[from + 2 * step]) found.push(from + 2 * step);
  }
  return found;
}

const isCastling = (board, { from, to }) => kindOf(board[from]) === "k" && distance(from, to) === 2;

function play(board, move, white) {
  const { from, to, promotion } = move;
  const after = board.slice();
  const promotes = kindOf(board[from]) === "p" && rank(to) % 7 === 0;
  after[to] = promotes ? manOf(promotion ?? "q", white) : board[from];
  after[from] = "";
  if (isCastling(board, move)) {
    after[(from + to) / 2] = manOf("r", white);
    after[to > from ? from + 3 : from - 4] = "";
  }
  return after;
}

/** The board after a move to one of the man's targets, or null if that leaves its king in check. */
function playIfSafe(board, move, white) {
  const after = play(board, move, white);
  return kindOf(board[move.to]) === "k" || checkers(after, white).length ? null : after;
}

/** The board after any move, or null if that is illegal. */
function tryMove(board, move, white) {
  const { from, to } = move;
  if (isCastling(board, move)) {
    const between = to > from ? [to, to - 1] : [to, to + 1, to - 1];
    const isAttacked = (square) => attackers(board, square, !white).length > 0;
    if (between.some((square) => board[square]) || [from, between[1]].some(isAttacked)) return null;
  } else if (!targets(board, from, white).includes(to)) {
    return null;
  }
  return playIfSafe(board, move, white);
}

function movesOf(board, white) {
  const moves = [];
  for (const from of menOf(board, white)) {
    for (const to of targets(board, from, white)) moves.push({ from, to });
  }
  return moves;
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
function playIfAnswered(board, move, white, answer) {
  const victim = board[move.to];
  if (answer.capture !== (victim ? move.to : null)) return null;
  if (answer.victim && (kindOf(victim) === "p") !== (answer.victim === "pawn")) return null;
  const after = tryMove(board, move, white);
  if (!after) return null;
  const lines = checkers(after, !white).map((from) => checkLine(kingOf(after, !white), from));
  return lines.sort().join() === answer.checks ? after : null;
}

// The bot.

/** Numbers from 0 to 1 that depend on the seed alone, so that games can be reproduced. */
function seededRandom(seed) {
  let state = Number(BigInt(seed) % 2147483646n) + 1;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

class ParticleBot {
  constructor(white, fen, seed) {
    const start = readFen(fen);
    this.white = white;
    this.random = seededRandom(seed);
    this.own = start.map((man) => (belongsTo(man, white) ? man : ""));
    this.particles = Array(OPTIONS.Particles.value).fill(start);
  }

  pick(items) {
    return items[Math.floor(this.random() * items.length)];
  }

  attempt(candidates) {
    const moves = candidates.filter((text) => text !== "any");
    const [board] = this.particles;
    const isEnding = menOf(board, !this.white).reduce((sum, at) => sum + valueOn(board, at), 0) < 1000;
    const scores = moves.map((text) => this.score(readMove(text), isEnding) + 10 * this.random());
    return moves[scores.indexOf(Math.max(...scores))];
  }

  /** The mean gain where the move is legal, less the fee where it is not. */
  score(move, isEnding) {
    let sum = 0, legal = 0;
    for (const before of this.particles) {
      const after = tryMove(before, move, this.white);
      if (!after) continue;
      sum += this.gain(before, move, after, isEnding);
      legal += 1;
    }
    if (legal === 0) return NEVER_LEGAL;
    return sum / legal - OPTIONS.ProbeFee.value * (1 - legal / this.particles.length);
  }

  /** What the move is worth if `before` is the truth. Your first idea goes here. */
  gain(before, { from, to }, after, isEnding) {
    const { white } = this;
    let gain = valueOn(before, to) + valueOn(after, to) - valueOn(before, from);
    const isGuarded = attackers(after, to, white).length > 0;
    if (attackers(after, to, !white).length) gain -= valueOn(after, to) * (isGuarded ? 0.3 : 0.6);
    else if (!isGuarded) gain -= valueOn(after, to) * 0.02;
    if (kindOf(after[to]) === "p") gain += 8;

    const isCheck = checkers(after, !white).length > 0;
    if (!isCheck && !isEnding) return gain;
    const replies = movesOf(after, !white).filter((reply) => playIfSafe(after, reply, !white)).length;
    if (replies === 0) return isCheck ? MATE : STALEMATE;
    if (!isEnding) return gain;
    // Close in on the king, and take its squares away.
    const king = kingOf(after, !white);
    return gain + 6 * (distance(from, king) - distance(to, king)) - 4 * replies;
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

  trackOwnMen(move, { capture }) {
    if (move) this.own = play(this.own, move, this.white);
    // If no man of ours stands there, a pawn that had passed it was taken en passant.
    else if (capture !== null) this.own[this.own[capture] ? capture : capture + (this.white ? 8 : -8)] = "";
  }

  /** The particle after this answer, unless it would have drawn another. */
  advance(board, move, answer) {
    if (answer.kind === "illegal") return tryMove(board, move, this.white) ? null : board;
    if (move) return playIfAnswered(board, move, this.white, answer);
    const moves = movesOf(board, !this.white);
    while (moves.length) {
      const [next] = moves.splice(Math.floor(this.random() * moves.length), 1);
      const after = playIfAnswered(board, next, !this.white, answer);
      if (after) return after;
    }
    return null;
  }

  /** Puts a man on a random empty square, and a pawn never on the first or the last rank. */
  drop(board, man) {
    const square = this.pick(SQUARES);
    if (board[square] || (kindOf(man) === "p" && rank(square) % 7 === 0)) this.drop(board, man);
    else board[square] = man;
  }

  /** The particle with an enemy man somewhere else, and now and then a second one. */
  shake(board) {
    const shaken = board.slice();
    const from = this.pick(menOf(board, !this.white));
    shaken[from] = "";
    this.drop(shaken, board[from]);
    return this.random() < 0.3 ? this.shake(shaken) : shaken;
  }

  /** A last resort: a board that has at least our own men right, and the enemy's number. */
  force(board, move, { capture }) {
    let enemy = menOf(board, !this.white);
    if (move && capture !== null) {
      const prey = enemy.filter((square) => kindOf(board[square]) !== "k");
      const taken = prey.includes(capture) ? capture : this.pick(prey);
      enemy = enemy.filter((square) => square !== taken);
    }
    const forced = this.own.slice();
    const displaced = enemy.filter((square) => forced[square]);
    for (const square of enemy) forced[square] ||= board[square];
    for (const square of displaced) this.drop(forced, board[square]);
    return forced;
  }

  /** The chance in percent of an enemy man on each square. */
  belief() {
    const count = (square) => this.particles.filter((board) => belongsTo(board[square], !this.white)).length;
    return SQUARES.map((square) => Math.round((100 * count(square)) / this.particles.length));
  }
}

// The protocol.

let bot, lastAttempt;

require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const [command, ...words] = line.trim().split(/\s+/);
  const after = (key) => words[words.indexOf(key) + 1];
  if (command === "uci") {
    console.log("id name ParticleBot");
    console.log("option name UCI_Variant type combo default kriegspiel var kriegspiel");
    console.log("option name Candidates type check default true");
    console.log("option name Takeover type check default true");
    for (const [name, { value, min, max }] of Object.entries(OPTIONS)) {
      console.log(`option name ${name} type spin default ${value} min ${min} max ${max}`);
    }
    console.log("uciok");
  } else if (command === "isready") {
    console.log("readyok");
  } else if (command === "setoption" && after("name") in OPTIONS) {
    OPTIONS[after("name")].value = Number(after("value"));
  } else if (command === "kriegspiel") {
    bot = new ParticleBot(after("side") === "white", after("fen"), after("seed"));
  } else if (command === "attempt") {
    lastAttempt = words[0];
  } else if (command === "heard") {
    bot.hear(words[0] === "self" ? lastAttempt : null, readAnswer(words.slice(1)));
  } else if (command === "go") {
    lastAttempt = bot.attempt(words.slice(words.indexOf("candidates") + 1));
    console.log(`info belief ${bot.belief().join(" ")}\nbestmove ${lastAttempt}`);
  } else if (command === "quit") {
    process.exit();
  }
});
