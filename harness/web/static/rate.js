import { byId, call, complain, element, speech } from "./page.js";

const buttons = [...document.querySelectorAll("[data-score]")];
const queue = [];
let pairs = [];
let at = 0;

const spoken = (pair) => [
  speech("doctor", "Doctor", pair.text),
  speech("patient", "Patient", pair.reply),
];
const firstUnrated = () => pairs.findIndex((pair) => pair.score === null);

function closingWords(left) {
  if (!pairs.length) return "There is nothing for you to rate yet. Please come back later.";
  if (left) return `Pairs that you skipped: ${left}. Next goes to the first of them.`;
  return "You have rated every pair, and all your scores are saved. Thank you.";
}

function show() {
  const pair = pairs[at];
  const rated = pairs.filter((each) => each.score !== null).length;
  Object.assign(byId("progress"), { max: pairs.length || 1, value: rated });
  byId("count").textContent = `${rated} of ${pairs.length} rated`;
  byId("place").textContent = pair
    ? `Interview ${pair.interview} of ${pairs.at(-1).interview}, turn ${pair.turn}`
    : "The end";
  byId("context").replaceChildren(...(pair ? pairs.slice(at - pair.turn + 1, at) : []).flatMap(spoken));
  byId("pair").replaceChildren(
    ...(pair ? spoken(pair) : [element("p", "", closingWords(pairs.length - rated))]),
  );
  if (pair?.turn === 1) byId("pair").prepend(element("p", "aside", "A new interview begins."));
  for (const button of buttons) {
    button.setAttribute("aria-pressed", pair?.score === Number(button.dataset.score));
    button.setAttribute("aria-disabled", !pair);
  }
  byId("back").setAttribute("aria-disabled", at === 0);
  byId("next").setAttribute("aria-disabled", !pair && rated === pairs.length);
  // The end of the pair comes into view, unless that would hide its start.
  byId("talk").scrollTop = byId("pair").offsetTop - 8;
}

// The page moves on only when the server has the score on its disk.
const rate = (score) => async () => {
  const pair = pairs[at];
  if (!pair) return;
  await call("score", { item: pair.item, score });
  pair.score = score;
  at += 1;
};

function back() {
  at = Math.max(at - 1, 0);
}

function next() {
  if (at < pairs.length) at += 1;
  else if (firstUnrated() >= 0) at = firstUnrated();
}

// Keys pressed during a save wait their turn. If the save fails they are dropped with it.
async function perform(step) {
  if (queue.push(step) > 1) return;
  try {
    for (; queue.length; queue.shift()) {
      await queue[0]();
      complain("");
      show();
    }
  } catch (error) {
    queue.length = 0;
    complain(`Not saved: ${error.message}. Give the score again.`);
  }
}

function listen() {
  const keys = new Map([["ArrowLeft", back], ["b", back], ["ArrowRight", next], ["n", next]]);
  for (const button of buttons) {
    const step = rate(Number(button.dataset.score));
    keys.set(button.dataset.score, step);
    // The second half of a double click would rate a pair that nobody has read.
    button.onclick = (event) => void (event.detail === 2 || perform(step));
  }
  byId("back").onclick = () => perform(back);
  byId("next").onclick = () => perform(next);
  document.addEventListener("keydown", (event) => {
    if (!keys.has(event.key) || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    if (!event.repeat) perform(keys.get(event.key));
  });
}

try {
  pairs = (await call("pairs")).value;
  at = firstUnrated() < 0 ? pairs.length : firstUnrated();
  listen();
  show();
} catch (error) {
  complain(`The pairs did not load: ${error.message}. Reload the page.`);
}
