// Lists the games that pass the filters of the address, which are those of `kriegbench games`.

const list = (() => {
  const form = byId("filters");
  const controls = [...form.elements];
  const quotedNames = new Map(data.quotedNames);
  const HALF_POINTS = { "1-0": 2, "1/2-1/2": 1, "0-1": 0 };
  const RESULTS = { win: 2, draw: 1, loss: 0 };
  const ORDERS = new Map([
    ["plies", (a, b) => a.plies - b.plies],
    ["longest", (a, b) => b.plies - a.plies],
    ["upset", (a, b) => b.upset - a.upset],
  ]);
  const number = (count) => count.toLocaleString("en");
  const countOf = (count) => `${number(count)} ${count === 1 ? "game" : "games"}`;
  const pointsOf = (side, ofWhite) => (side === "white" ? ofWhite : 2 - ofWhite);

  function fitsSubject(game, side, wanted) {
    const other = side === "white" ? "black" : "white";
    const halfPoints = pointsOf(side, HALF_POINTS[game.result]);
    const pairScore = (halfPoints + pointsOf(other, game.twin ?? NaN)) / 2;
    const tests = {
      engine: (name) => game[side].includes(name),
      against: (name) => game[other].includes(name),
      side: (name) => name === side,
      result: (result) => result === game.result || halfPoints === (RESULTS[result] ?? NaN),
      "pair-score": (score) => (score === "lost" ? pairScore < 1 : score === "won" ? pairScore > 1 : pairScore === +score),
      variant: (name) => name === game.variant,
      ending: (word) => word === game.ending.word || (word === "fault" && game.ending.isFault),
      "min-plies": (plies) => game.plies >= plies,
      "max-plies": (plies) => game.plies <= plies,
      sort: () => true,
    };
    return [...wanted].every(([filter, value]) => tests[filter](value));
  }

  function row(game) {
    const name = link(`#game=${game.id}`, `${game.variant}, pair ${game.pair}`);
    const hasBeliefs = Object.values(game.beliefs ?? {}).some((frames) => frames.some(Boolean));
    const texts = [game.white[0], game.black[0], game.result.replaceAll("1/2", "½"), game.ending.text];
    const made = element(
      "tr",
      game.uncounted ? "uncounted" : "",
      element("td", "name", name, hasBeliefs ? element("span", "note", " with beliefs") : ""),
      ...texts.map((text) => element("td", "name", text)),
      element("td", "", game.plies),
      element("td", "", (game.upset / 100).toFixed(2)),
    );
    made.dataset.game = name.title = game.id;
    return made;
  }

  function describe(found, wanted) {
    const isWhole = games.length === data.total;
    const isSelection = !byId("front");
    const uncounted = found.filter((game) => game.uncounted).length;
    const sentences = [countOf(found.length) + (found.length < data.total ? ` of the ${number(games.length)} on this page.` : ".")];
    if (uncounted) sentences.push(`The ${number(uncounted)} in italics count in no table.`);
    if (isSelection) {
      sentences.push(`The command that made the page selected ${number(data.total)} of the run's ${number(data.stored)}.`);
    } else if (!isWhole) {
      sentences.push(`The run has ${number(data.total)}. In its folder, this lists the rest too:`);
    }
    byId("count").textContent = sentences.join(" ");
    // Only what is known to be safe goes into a line for a shell.
    const quoted = (value) => quotedNames.get(value) ?? (/^[\w./-]+$/.test(value) ? value : "NAME");
    const flags = [...wanted].map(([filter, value]) => ` --${filter}=${quoted(value)}`);
    Object.assign(byId("command"), { textContent: `kriegbench games .${flags.join("")}`, hidden: isWhole || isSelection });
  }

  function show(address) {
    for (const control of controls) {
      const value = address.get(control.name) ?? "";
      if (control.options && ![...control.options].some((option) => option.value === value)) control.add(new Option(value, value));
      control.value = value;
    }
    update();
  }

  function update() {
    // Without a player to speak of, a side, a win or a lost pair would fit every game.
    const hasPlayer = Boolean(form.engine.value || form.against.value);
    const needsPlayer = [form.side, form["pair-score"], ...[...form.result.options].filter(({ value }) => ["win", "loss"].includes(value))];
    for (const part of needsPlayer) part.disabled = !hasPlayer;
    for (const control of controls) if (control.disabled || control.selectedOptions?.[0].disabled) control.value = "";

    const wanted = new Map(controls.filter((control) => control.value).map((control) => [control.name, control.value]));
    const found = games.filter((game) => SIDES.some((side) => fitsSubject(game, side, wanted)));
    found.sort(ORDERS.get(wanted.get("sort")) ?? (() => 0));
    byId("rows").tBodies[0].replaceChildren(...found.map(row));
    describe(found, wanted);

    const addressOf = (filters) => ["games", new URLSearchParams([...filters]).toString()].filter(Boolean).join("&");
    const sortedBy = (order) => `#${addressOf(new Map([...wanted, ["sort", order]]))}`;
    byId("by-plies").href = sortedBy(wanted.get("sort") === "plies" ? "longest" : "plies");
    byId("by-upset").href = sortedBy("upset");
    byId("to-list")?.setAttribute("href", `#${addressOf(wanted)}`);
    replaceAddress(addressOf(wanted));
  }

  const offer = (control, options) => new Map(options).forEach((text, value) => control.add(new Option(text, value)));
  const names = data.players.map(([name]) => name).sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  for (const control of [form.engine, form.against]) offer(control, names.map((name) => [name, name]));
  offer(form.variant, games.map(({ variant }) => [variant, variant]));
  offer(form.ending, games.map(({ ending }) => [ending.word, ending.text]));
  if (games.some(({ ending }) => ending.isFault)) offer(form.ending, [["fault", "Any fault"]]);
  form.onchange = update;
  form.onsubmit = (event) => event.preventDefault();
  byId("rows").tBodies[0].onclick = (event) => {
    if (!event.target.closest("a") && getSelection().isCollapsed) event.target.closest("tr")?.querySelector("a").click();
  };
  return { show };
})();
