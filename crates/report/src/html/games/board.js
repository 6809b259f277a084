// Draws the viewer's board.

const GLYPHS = { k: "♚", q: "♛", r: "♜", b: "♝", n: "♞", p: "♟" };

function drawSquare(index, { men, belief, view, capture, marked }) {
  const [name, here, percent] = [squareName(index), men[index], belief?.[index] ?? 0];
  const side = here === here.toUpperCase() ? "white" : "black";
  const isVisible = view === "referee" || (here && side === view);
  const square = element("div", `square ${(index + (index >> 3)) % 2 ? "light" : "dark"}`);
  Object.assign(square.dataset, { square: name, men: isVisible ? here : "" });
  square.classList.toggle("fog", !isVisible);
  square.classList.toggle("capture", name === capture);
  square.classList.toggle("marked", marked.includes(name));
  square.style.setProperty("--heat", percent / 100);
  if (isVisible && here) {
    // The selector asks for the text form of a glyph, and not for an emoji.
    const glyphs = [...here.toLowerCase()].map((letter) => `${GLYPHS[letter]}\ufe0e`).join("");
    square.append(element("span", `man ${side} ${here.length > 1 ? "merged" : ""}`, glyphs));
  }
  if (percent) square.append(element("span", "percent", percent));
  return square;
}

function drawArrow({ squares, isMove }, order) {
  const places = squares.map((square) => order.indexOf(squareIndex(square)));
  const [[x1, y1], [x2, y2]] = places.map((place) => [(place % 8) + 0.5, (place >> 3) + 0.5]);
  const length = Math.hypot(x2 - x1, y2 - y1) - 0.2;
  const angle = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
  return `<g class="${isMove ? "made" : "refused"}" transform="translate(${x1} ${y1}) rotate(${angle})">
    <path class="shaft" d="M0.2 0H${length - 0.25}"/><path d="M${length} 0l-0.3 0.17v-0.34z"/></g>`;
}

/** `scene` has the men, the view, any belief, the squares to mark, and the attempts that get an arrow. */
function drawBoard(board, scene) {
  const order = [...Array(64).keys()].map((place) => place ^ (scene.view === "black" ? 7 : 56));
  const squares = order.map((index) => drawSquare(index, scene));
  for (let edge = 0; edge < 8; edge += 1) {
    squares[8 * edge].append(element("span", "rank-label", squareName(order[8 * edge])[1]));
    squares[56 + edge].append(element("span", "file-label", squareName(order[56 + edge])[0]));
  }
  board.classList.toggle("heated", Boolean(scene.belief));
  board.replaceChildren(...squares);
  const arrows = scene.attempts.map((step) => drawArrow(step, order));
  board.insertAdjacentHTML("beforeend", `<svg viewBox="0 0 8 8">${arrows.join("")}</svg>`);
}
