// The graph of winning chances. Black's share rises from the bottom.

import { seek } from "../actions.js";
import { $, redraw, setAttribute, setText, svg } from "./dom.js";
import { betterMove, here, isUnsettled, played, state } from "../state.js";
import { worstMoves } from "../quiz.js";
import { line, positions } from "../tree.js";
import { capital, count, percent, sideName } from "./words.js";

const LEAST_SPAN = 12;
const SNAP_PX = 8; // A click this near to a mistake is meant for it.

const shownLine = () => positions(line(state.game.tree));
const spanOf = (nodes) => Math.max(nodes.length - 1, LEAST_SPAN);

export function wireGraph() {
  const follow = (event, reach) => {
    const nodes = shownLine();
    const { left, width } = $("graph").getBoundingClientRect();
    const step = width / spanOf(nodes);
    const at = (event.clientX - left) / step;
    const near = [...nodes.keys()].filter(
      (n) => nodes[n].mistake && Math.abs(n - at) * step < reach,
    );
    seek(near.sort((a, b) => Math.abs(a - at) - Math.abs(b - at))[0] ?? Math.round(at));
  };
  $("graph").addEventListener("click", (event) => follow(event, SNAP_PX));
  $("graph").addEventListener("pointermove", (event) => event.buttons === 1 && follow(event, 0));
}

export function drawGraph() {
  const nodes = shownLine();
  const made = nodes.indexOf(here());
  const { value, mistake } = here();
  const [black, white] = isUnsettled() ? ["First", "Second"] : ["Black", "White"];
  const share = percent(value);
  const chances = value === undefined ? "" : `${black} ${share}% · ${white} ${100 - share}%`;
  setText($("chance"), chances);
  setText($("verdict"), mistake ? verdict(here(), betterMove()) : summary(nodes));
  $("verdict").classList.toggle("mistake", Boolean(mistake));
  setAttribute($("graph"), "aria-valuemax", nodes.length - 1);
  setAttribute($("graph"), "aria-valuenow", made);
  setAttribute($("graph"), "aria-valuetext", `Move ${made}. ${chances}`);
  const content = nodes.map((node) => [node.value, node.mistake?.verdict]);
  redraw($("graph"), [made, content], () => [picture(nodes, made)]);
}

function verdict({ move, colour, mistake }, best) {
  const cost = `${move} cost ${sideName(colour, played().at(-2))} ${Math.round(100 * mistake.loss)}%`;
  return `${capital(mistake.verdict)}: ${cost}.${best ? ` ${best} was better.` : ""}`;
}

function summary(nodes) {
  const left = nodes.filter((node) => node.value === undefined).length;
  if (left > 2) return `Reviewing: ${count(left, "move")} to go…`;
  const whose = state.game.you ? "your" : "the";
  if (worstMoves().length) return `Red dots mark mistakes. These were ${whose} worst moves:`;
  return nodes.some((node) => node.mistake) ? "Red dots mark mistakes." : "";
}

function picture(nodes, made) {
  const span = spanOf(nodes);
  const points = nodes
    .map(({ value, mistake }, index) => ({ x: (100 * index) / span, y: 50 - 50 * value, mistake }))
    .filter(({ y }) => !Number.isNaN(y));
  const end = points.at(-1)?.x ?? 0;
  const outline = points.map(({ x, y }) => `${x},${y}`).join(" ");
  const now = `${(100 * made) / span}%`;
  const dot = ({ x, y, mistake }) =>
    svg("circle", {
      class: "mistake",
      cx: `${x}%`,
      cy: `${y}%`,
      r: 2.5 + 5 * Math.min(mistake.loss, 0.5),
    });
  return svg(
    "svg",
    { "aria-hidden": true },
    svg(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
      svg("rect", { class: "white", width: end, height: 100 }),
      svg("polygon", { class: "black", points: `0,100 ${outline} ${end},100` }),
    ),
    svg("line", { class: "even", x2: "100%", y1: "50%", y2: "50%" }),
    svg("line", { class: "now", x1: now, x2: now, y2: "100%" }),
    ...points.filter(({ mistake }) => mistake).map(dot),
  );
}
