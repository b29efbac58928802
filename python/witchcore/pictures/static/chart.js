// The chart of the expected return, and the moves that lost the most of it.

const CHART = { width: 326, height: 130, left: 24, right: 320, top: 8, bottom: 122 };
const SEAT_COLORS = ["#f6c750", "#6cc8f0", "#f58fa8", "#8fdc7a", "#cdb8f5", "#ff9c5a"];
const SEAT_DASHES = ["", "6 2", "2 2", "8 2 2 2", "4 4", "1 3"];
const DIGIT_WIDTH = 7;
const WORST_SHOWN = 5;

function drawn(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const seatStroke = (seat) => ({
  fill: "none",
  stroke: SEAT_COLORS[seat],
  "stroke-width": 1.6,
  "stroke-dasharray": SEAT_DASHES[seat],
});

// Each analysed decision of `seats`: the value of the bot's choice, and how much less the played move has.
function judged(frames, seats) {
  return frames.flatMap(({ rows, move, mover }, at) => {
    if (!rows || !seats.includes(mover) || rows[0].value === null) return [];
    const [best] = rows;
    const { value } = rows.find((row) => row.move === move);
    return [{ at, mover, move, value: best.value, loss: value === null ? 0 : best.value - value }];
  });
}

const worstOf = (decisions) =>
  decisions.filter(({ loss }) => loss >= 0.005).sort((a, b) => b.loss - a.loss).slice(0, WORST_SHOWN);

// Gives the chart, and a function that moves its cursor. A click calls `go` with the position there.
function chart(decisions, seats, last, { returns, range: [lowest, highest] }, go) {
  const left = CHART.left + DIGIT_WIDTH * Math.max(0, `${lowest}`.length - 2, `${highest}`.length - 2);
  const x = (at) => left + ((CHART.right - left) * at) / Math.max(last, 1);
  const y = (value) => CHART.top + ((CHART.bottom - CHART.top) * (highest - value)) / (highest - lowest);
  const middle = Math.trunc(((highest + lowest) / 2).toPrecision(2));
  const axes = [highest, middle, lowest].flatMap((value) => [
    drawn("path", { d: `M${left} ${y(value)}H${CHART.right}`, stroke: "#50456b" }),
    drawn("text", { x: left - 5, y: y(value) + 4, fill: "#b7adc9", "font-size": 11, "text-anchor": "end" }, value),
  ]);
  const lines = seats.map((seat) => {
    const points = decisions.filter(({ mover }) => mover === seat).map(({ at, value }) => [x(at), y(value)]);
    if (returns) points.push([x(last), y(returns[seat])]);
    return drawn("polyline", { points: points.join(" "), ...seatStroke(seat) });
  });
  const cursor = drawn("path", { d: `M0 0V${CHART.height}`, stroke: "#f4efe1" });
  const marks = worstOf(decisions).map(({ at, value }, rank) => {
    const mark = drawn(
      "g",
      { transform: `translate(${x(at)} ${y(value)})`, class: "mark" },
      drawn("circle", { r: 7.5, fill: "#ff9c8a", stroke: "#241e31" }),
      drawn("text", { y: 4, fill: "#2b2118", "font-size": 11, "text-anchor": "middle" }, rank + 1),
    );
    mark.onclick = (event) => {
      event.stopPropagation();
      go(at);
    };
    return mark;
  });
  const size = { viewBox: `0 0 ${CHART.width} ${CHART.height}`, role: "img", "aria-label": "Expected return" };
  const svg = drawn("svg", size, ...axes, ...lines, cursor, ...marks.reverse());
  svg.onclick = ({ clientX, clientY }) => {
    const point = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
    go(Math.round((last * (point.x - left)) / (CHART.right - left)));
  };
  return [svg, (at) => cursor.setAttribute("transform", `translate(${x(at)})`)];
}

function chartKey(seat) {
  const sample = drawn("svg", { width: 20, height: 8 }, drawn("path", { d: "M0 4h20", ...seatStroke(seat) }));
  return make("span", {}, sample, ` seat ${seat}`);
}
