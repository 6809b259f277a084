// Shows what the address names: the front of the page, a list, or a moment of a game.

/** An entry of the history that has a state has been shown before. */
function replaceAddress(address) {
  if (!history.state || location.hash !== `#${address}`) history.replaceState(true, "", `#${address}`);
}

function showAddress() {
  const address = new URLSearchParams(location.hash.slice(1) || byId("data").dataset.home);
  const isNew = !history.state;
  const isOfGame = ["game", "ply", "step", "view"].some((key) => address.has(key));
  const game = address.get("game") ? findGame(address.get("game")) : games[0];
  const home = byId("front") ? "front" : byId("to-list") ? "list" : "viewer";
  let screen = address.has("games") ? "list" : home;
  if (isOfGame) screen = game ? "viewer" : "missing";

  for (const id of ["front", "list", "viewer", "missing"]) byId(id)?.toggleAttribute("hidden", id !== screen);
  byId("nav").hidden = screen === home;
  byId("to-list")?.toggleAttribute("hidden", screen === "list");
  if (screen === "list") list.show(address);
  if (screen === "viewer") viewer.show(game, address);
  if (screen === "missing") {
    const id = /^[\w-]+$/.test(address.get("game")) ? address.get("game") : "ID";
    byId("missing").querySelector("pre").textContent = `kriegbench show . --game=${id} --format html > game.html`;
  }
  // On the way back, the browser scrolls to where the reader was.
  if (isNew) scrollTo(0, 0);
  if (!history.state) history.replaceState(true, "");
}

// This comes with each change of the address, and before the browser scrolls.
addEventListener("popstate", showAddress);
showAddress();
