// Steps through the games that viewer.rs wrote. Users' text only ever goes into textContent.
"use strict";
(() => {
  const byId = (id) => document.getElementById(id);
  const games = JSON.parse(byId("games").textContent);
  const GLYPHS = { k: "♚", q: "♛", r: "♜", b: "♝", n: "♞", p: "♟" };
  const NAMES = { white: "White", black: "Black" };
  let game;
  let done = 0; // The steps that have been taken.

  function element(tag, className, text = "") {
    return Object.assign(document.createElement(tag), { className, textContent: text });
  }

  const view = () => (game.blind ? byId("view").value : "referee");
  const isForeign = (step) => view() !== "referee" && view() !== step.side;
  const isHeard = (step) => !(step.private && isForeign(step));
  const isSeen = (step) => !(step.secret && isForeign(step));
  const sideOf = (men) => (men === men.toUpperCase() ? "white" : "black");
  const indexOf = (square) => square.charCodeAt(0) - 97 + 8 * (square[1] - 1);
  const nameOf = (index) => "abcdefgh"[index % 8] + ((index >> 3) + 1);

  /** The letters on each square, from a1 to h8. A merged piece has two. */
  function menNow() {
    const board = game.steps.slice(0, done).findLast((step) => step.board)?.board ?? game.board;
    const cells = board.split("/").reverse().join("").match(/\(\w\w\)|\w/g);
    return cells.flatMap((cell) => (cell > 0 ? Array(+cell).fill("") : cell.replace(/\W/g, "")));
  }

  /** The chosen belief's percentages, from a1 to h8. */
  function beliefNow() {
    const frames = game.beliefs[byId("believer").value] ?? [];
    let frame = done;
    while (frames[frame] === true) frame -= 1;
    const numbers = frames[frame]?.match(/../g).map((digits) => parseInt(digits, 36));
    const percents = numbers?.flatMap((number) => (number > 100 ? Array(number - 100).fill(0) : number));
    const layer = +byId("kind").value;
    return percents?.slice(64 * layer, 64 * layer + 64);
  }

  /** The steps of the present turn so far, with its move if that was the last step. */
  function turnNow() {
    const past = game.steps.slice(0, done);
    return past.slice(past.slice(0, -1).findLastIndex((step) => step.board) + 1);
  }

  function drawSquare(index, men, percent, isCapture) {
    const square = element("div", `square ${(index + (index >> 3)) % 2 ? "light" : "dark"}`);
    const isVisible = view() === "referee" || (men && sideOf(men) === view());
    Object.assign(square.dataset, { square: nameOf(index), men: isVisible ? men : "" });
    square.classList.toggle("fog", !isVisible);
    square.classList.toggle("capture", isCapture);
    square.style.setProperty("--heat", percent / 100);
    if (isVisible && men) {
      // The selector asks for the text form of a glyph, and not for an emoji.
      const glyphs = [...men.toLowerCase()].map((letter) => `${GLYPHS[letter]}\ufe0e`).join("");
      square.append(element("span", `man ${sideOf(men)} ${men.length > 1 ? "merged" : ""}`, glyphs));
    }
    if (percent) square.append(element("span", "percent", percent));
    return square;
  }

  function drawArrows(order) {
    const centre = (square) => {
      const place = order.indexOf(indexOf(square));
      return [(place % 8) + 0.5, (place >> 3) + 0.5];
    };
    const moves = turnNow().filter((step) => isSeen(step) && /^([a-h][1-8]){2}/.test(step.attempt));
    const arrows = moves.map((step) => {
      const [[x1, y1], [x2, y2]] = [centre(step.attempt.slice(0, 2)), centre(step.attempt.slice(2))];
      const length = Math.hypot(x2 - x1, y2 - y1) - 0.2;
      const angle = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
      return `<g class="${step.board ? "made" : "refused"}" transform="translate(${x1} ${y1}) rotate(${angle})">
        <path class="shaft" d="M0.2 0H${length - 0.25}"/><path d="M${length} 0l-0.3 0.17v-0.34z"/></g>`;
    });
    return `<svg viewBox="0 0 8 8">${arrows.join("")}</svg>`;
  }

  function drawKey(belief) {
    const believer = NAMES[byId("believer").value];
    const parts = ["Keys: ← → Home End."];
    if (game.blind) parts.push("A dashed arrow was refused.");
    if (view() !== "referee") parts.push("Hatched squares are hidden.");
    if (believer && belief) {
      parts.push(`Numbers are ${believer}'s chance, in percent, of such an enemy man.`);
      if (view() === "referee") parts.push("The men are the truth.");
    } else if (believer && game.blind) {
      parts.push(`${believer} has no belief to show here.`);
    }
    byId("key").textContent = parts.join(" ");
  }

  function draw() {
    const [men, belief] = [menNow(), beliefNow()];
    const order = [...Array(64).keys()].map((place) => place ^ (view() === "black" ? 7 : 56));
    const capture = game.steps[done - 1]?.capture;
    const squares = order.map((index) => drawSquare(index, men[index], belief?.[index] ?? 0, nameOf(index) === capture));
    for (let edge = 0; edge < 8; edge += 1) {
      squares[8 * edge].append(element("span", "rank-label", nameOf(order[8 * edge])[1]));
      squares[56 + edge].append(element("span", "file-label", nameOf(order[56 + edge])[0]));
    }
    byId("board").classList.toggle("heated", Boolean(belief));
    byId("board").replaceChildren(...squares);
    byId("board").insertAdjacentHTML("beforeend", drawArrows(order));
    byId("slider").value = stops().findLastIndex((stop) => stop <= done);
    drawKey(belief);

    const log = byId("log");
    for (const line of log.children) line.classList.toggle("future", line.dataset.done > done);
    log.querySelector(".current")?.classList.remove("current");
    const current = [...log.children].findLast((line) => line.dataset.done <= done);
    current?.classList.add("current");
    log.scrollTop = current ? current.offsetTop - log.clientHeight / 2 : 0;
  }

  /** The counts of steps that the present view can tell apart. */
  const stops = () => [0, ...game.steps.flatMap((step, index) => (isHeard(step) ? index + 1 : []))];

  function goTo(stop) {
    const all = stops();
    done = all[Math.max(0, Math.min(stop, all.length - 1))];
    draw();
  }

  /** Goes to the board after the move of this ply. A ply that is past the end leads to the end. */
  function goToPly(ply) {
    const moves = game.steps.flatMap((step, index) => (step.board ? index + 1 : []));
    goTo(ply > moves.length ? Infinity : stops().indexOf(moves[ply - 1]));
  }

  function changeView() {
    // A player knows its own belief, and not the other's.
    const believer = byId("believer");
    for (const option of believer.options) {
      option.disabled = view() !== "referee" && !["none", view()].includes(option.value);
    }
    if (believer.selectedOptions[0].disabled) believer.value = view();

    let number = game.number;
    const lines = game.steps.flatMap((step, index) => {
      const line = element("li", step.board ? "" : "failed");
      const text = isSeen(step) ? (view() === "referee" ? step.text : (step.own ?? step.text)) : "??";
      line.append(element("span", "number", number + (step.side === "white" ? "." : "…")));
      const said = step.note && !isForeign(step) ? `${step.said} ${step.note}` : step.said;
      line.append(element("b", "", text), element("span", "said", said));
      line.dataset.done = index + 1;
      line.onclick = () => goTo(stops().indexOf(index + 1));
      if (step.board && step.side === "black") number += 1;
      return isHeard(step) ? line : [];
    });
    byId("log").replaceChildren(...lines);
    byId("slider").max = lines.length;
    draw();
  }

  function changeGame() {
    [game, done] = [games[byId("game").selectedIndex], 0];
    byId("about").textContent = `White: ${game.white}. Black: ${game.black}. ${game.result}.${game.id ? ` Game ${game.id}.` : ""}`;
    byId("controls").hidden = !game.blind;
    byId("warnings").replaceChildren(...game.warnings.map((warning) => element("p", "warning", warning)));
    Object.assign(byId("replay"), { textContent: game.replay, hidden: !game.replay });
    changeView();
  }

  const actions = {
    first: () => goTo(0),
    back: () => goTo(+byId("slider").value - 1),
    forward: () => goTo(+byId("slider").value + 1),
    last: () => goTo(Infinity),
  };
  const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last" };
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
  document.addEventListener("keydown", (event) => {
    // In a report, Home and End belong to the page until the viewer has the focus.
    const isOurs = games.length === 1 || event.key.startsWith("Arrow") || byId("viewer").contains(event.target);
    if (!keys[event.key] || !isOurs || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    actions[keys[event.key]]();
  });
  byId("slider").oninput = () => goTo(+byId("slider").value);
  byId("game").onchange = changeGame;
  byId("view").onchange = changeView;
  byId("believer").onchange = byId("kind").onchange = draw;
  for (const each of games) {
    byId("game").append(element("option", "", `${each.variant}: ${each.white} v ${each.black}, ${each.result}`));
  }

  for (const link of document.querySelectorAll("a[data-game]")) {
    const index = games.findIndex((each) => each.id === link.dataset.game);
    link.hidden = index < 0;
    link.onclick = () => {
      byId("game").selectedIndex = index;
      changeGame();
      if (link.dataset.ply) goToPly(+link.dataset.ply);
    };
  }

  // A link may name a moment, as in #step=40&view=white&believer=white, or #game=ID&ply=30.
  const wanted = new URLSearchParams(location.hash.slice(1));
  for (const id of ["view", "believer", "kind"]) {
    if ([...byId(id).options].some((option) => option.value === wanted.get(id))) byId(id).value = wanted.get(id);
  }
  const named = games.findIndex((each) => each.id && each.id === wanted.get("game"));
  byId("game").selectedIndex = Math.max(named, 0);
  changeGame();
  if (named >= 0) byId("viewer").scrollIntoView();
  const ply = parseInt(wanted.get("ply") ?? byId("viewer").dataset.ply, 10);
  if (ply && !wanted.has("step")) goToPly(ply);
  else goTo(parseInt(wanted.get("step"), 10) || 0);
})();
