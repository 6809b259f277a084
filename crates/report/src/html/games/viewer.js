// Steps through one game. All that it shows follows from `state`, which is what its address names.

const viewer = (() => {
  let game;
  let steps;
  // `attempt` counts those of the ply from 1, with 0 for none yet and "move" for the one that was legal.
  let state;

  const isForeign = (step) => state.view !== "referee" && state.view !== step.side;
  const isHeard = (step) => !(step.isPrivate && isForeign(step));
  const isSeen = (step) => !(step.isSecret && isForeign(step));
  const isBlind = () => game.variant === "kriegspiel";

  /** How many steps have been taken at a moment. One that is past the end leads to the end. */
  function stepsDoneAt({ ply, attempt }) {
    const isDone = (step) => step.ply < ply || (step.ply === ply && (attempt === "move" || step.nth <= attempt));
    return steps.findLastIndex(isDone) + 1;
  }

  function momentAfter(done) {
    const step = steps[done - 1];
    return step ? { ply: step.ply, attempt: step.isMove ? "move" : step.nth } : { ply: 0, attempt: 0 };
  }

  function readMoment(address) {
    const [ply, attempt] = ["ply", "attempt"].map((key) => parseInt(address.get(key), 10));
    const done = stepsDoneAt({ ply: ply || 0, attempt: attempt >= 0 ? attempt : "move" });
    return attempt === 0 && steps[done]?.ply === ply ? { ply, attempt } : momentAfter(done);
  }

  /** The counts of steps that the present view can tell apart. */
  const stops = () => [0, ...steps.flatMap((step, index) => (isHeard(step) ? index + 1 : []))];

  function presentStop() {
    const done = stepsDoneAt(state);
    return stops().findLastIndex((stop) => stop <= done);
  }

  function goTo(stop) {
    const all = stops();
    Object.assign(state, momentAfter(all[Math.max(0, Math.min(stop, all.length - 1))]));
    draw();
  }

  /** Takes the view and the belief from `valueOf`, as far as the page and the game allow them. */
  function chooseView(valueOf) {
    for (const id of ["view", "believer", "kind"]) {
      const allowed = [...byId(id).options].map((option) => option.value);
      state[id] = isBlind() && allowed.includes(valueOf(id)) ? valueOf(id) : allowed[0];
    }
    // A player knows its own belief, and not the other's.
    const isKnown = (believer) => state.view === "referee" || ["none", state.view].includes(believer);
    if (!isKnown(state.believer)) state.believer = state.view;
    for (const option of byId("believer").options) option.disabled = !isKnown(option.value);
    for (const id of ["view", "believer", "kind"]) byId(id).value = state[id];
  }

  const moveNumber = (step) => step.number + (step.side === "white" ? "." : "…");
  const attemptText = (step) => (isSeen(step) ? (state.view !== "referee" && step.ownText) || step.text : "??");
  const remark = (step) => [step.said, !isForeign(step) && step.note].filter(Boolean).join(" ");

  function drawLog(done) {
    // A player has not heard what is still to come.
    const known = state.view === "referee" ? steps : steps.slice(0, done);
    const lines = known.flatMap((step, index) => {
      if (!isHeard(step)) return [];
      const parts = [["span", "number", moveNumber(step)], ["b", "", attemptText(step)], ["span", "said", remark(step)]];
      const line = element("li", step.isMove ? "" : "failed", ...parts.map((part) => element(...part)));
      line.classList.toggle("future", index >= done);
      line.dataset.done = index + 1;
      return line;
    });
    const log = byId("log");
    log.replaceChildren(...lines);
    const current = lines.findLast((line) => line.dataset.done <= done);
    current?.classList.add("current");
    log.scrollTop = current ? current.offsetTop - log.clientHeight / 2 : 0;
  }

  function drawMoment(last, isOver) {
    const of = state.view === "referee" ? ` of ${game.plies}` : "";
    let place = last ? `Ply ${last.ply}${last.isMove ? of : `, attempt ${last.nth}`}` : "The start";
    if (last && !last.isMove && isForeign(last)) place = `Ply ${last.ply}`;
    if (state.attempt === 0 && state.ply > 0) place = `Before ply ${state.ply}${of}`;
    const move = last ? [" · ", element("b", "", `${moveNumber(last)} ${attemptText(last)}`)] : [];
    byId("place").replaceChildren(place, ...move);
    byId("words").textContent = last ? remark(last) : "";

    const twin = state.view === "referee" && twinOf(game);
    byId("about").replaceChildren(
      isOver || state.view === "referee" ? element("b", "", `${data.texts[game.outcome]}. `) : "",
      `Game ${game.id}. `,
      twin ? link(`#game=${twin.id}`, "The other game of its pair") : "",
    );
  }

  /** Says what to look at, and gives the squares to mark. That is all from the true board. */
  function drawExamples(done) {
    const marked = [];
    const notes = data.examples.flatMap(({ address, note, squares }) => {
      const named = new URLSearchParams(address.slice(1));
      if (state.view !== "referee" || named.get("game") !== game.id) return [];
      const moment = readMoment(named);
      if (stepsDoneAt(moment) === done) marked.push(...squares);
      const place = link(address, moment.ply ? `Ply ${moment.ply}` : "The start");
      return element("p", stepsDoneAt(moment) === done ? "current" : "", place, ": ", ...prose(note));
    });
    byId("look").replaceChildren(...notes);
    return marked;
  }

  function drawKey(belief, marked, plies) {
    const believer = SIDE_NAMES[state.believer];
    const parts = ["Keys: ← → Home End."];
    if (isBlind()) parts.push("A dashed arrow was refused.");
    if (state.view !== "referee") parts.push("Hatched squares are hidden.");
    if (marked.length) parts.push("The ringed squares are those to look at.");
    if (belief) {
      parts.push(`Numbers are ${believer}'s chance, in percent, of such an enemy man.`);
      if (state.view === "referee") parts.push("The men are the truth.");
    } else if (believer && !game.beliefs?.[state.believer] && !game.warnings?.length) {
      const command = `kriegbench show . --game ${game.id} --ply ${plies} --format html > game.html`;
      parts.push(`This page lacks ${believer}'s beliefs in this game. In the run's folder, \`${command}\` has any that its engine gives.`);
    } else if (believer) {
      parts.push(`${believer} has no belief to show here.`);
    }
    byId("key").replaceChildren(...prose(parts.join(" ")));
  }

  function draw() {
    const [all, stop] = [stops(), presentStop()];
    const done = all[stop];
    const past = steps.slice(0, done);
    const last = past.at(-1);
    const belief = beliefAfter(game, state.believer, done, byId("kind").selectedIndex);
    const marked = drawExamples(done);
    const attempts = past.filter((step) => step.ply === last.ply && step.squares && isSeen(step));
    drawBoard(byId("board"), { men: menAfter(game, past), view: state.view, belief, capture: last?.capture, marked, attempts });
    drawMoment(last, stop === all.length - 1);
    drawKey(belief, marked, past.filter((step) => step.isMove).length);
    drawLog(done);
    Object.assign(byId("slider"), { max: all.length - 1, value: stop });
    // These would tell a player how the game goes on.
    byId("warnings").hidden = state.view !== "referee" && state.believer === "none";
    byId("warnings").querySelector(".fault")?.toggleAttribute("hidden", state.view !== "referee");
    byId("replay").hidden = state.view !== "referee" || !game.replay;
  }

  const saveAddress = () => replaceAddress(new URLSearchParams({ game: game.id, ...state }));

  function show(shownGame, address) {
    [game, steps] = [shownGame, stepsOf(shownGame)];
    state = readMoment(address);
    chooseView((id) => address.get(id));
    if (address.has("step")) goTo(parseInt(address.get("step"), 10) || 0);

    const name = (names) => (names.length > 1 ? `${names[0]} (${names.at(-1)})` : names[0]);
    byId("players").textContent = `White: ${name(game.white)} · Black: ${name(game.black)}`;
    byId("views").hidden = !isBlind();
    byId("replay").textContent = replayLineOf(game);
    const warnings = (game.warnings ?? []).map((warning) => element("p", "warning", ...prose(warning)));
    byId("warnings").replaceChildren(game.fault ? element("p", "warning fault", ...prose(game.fault)) : "", ...warnings);
    draw();
    saveAddress();
  }

  const targets = { first: () => 0, back: () => presentStop() - 1, forward: () => presentStop() + 1, last: () => Infinity };
  const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last" };
  const isOurs = (event) => keys[event.key] && !byId("viewer").hidden && !(event.altKey || event.ctrlKey || event.metaKey);
  const saving = (action) => (event) => {
    action(event);
    saveAddress();
  };
  for (const [id, target] of Object.entries(targets)) byId(id).onclick = saving(() => goTo(target()));
  // Browsers ration changes of the address, so a held key or a dragged slider makes one when it is let go.
  document.addEventListener("keydown", (event) => {
    if (!isOurs(event)) return;
    event.preventDefault();
    goTo(targets[keys[event.key]]());
    if (!event.repeat) saveAddress();
  });
  document.addEventListener("keyup", (event) => isOurs(event) && saveAddress());
  byId("slider").oninput = () => goTo(+byId("slider").value);
  byId("slider").onchange = saveAddress;
  byId("log").onclick = saving((event) => {
    const line = event.target.closest("li");
    if (line) goTo(stops().indexOf(+line.dataset.done));
  });
  byId("views").onchange = saving(() => {
    chooseView((id) => byId(id).value);
    draw();
  });
  return { show };
})();
