import { setClock } from "./clock.js";
import { showHelp } from "./help.js";
import { byId, call, complain, element, speech } from "./page.js";

const [log, box] = [byId("log"), byId("text")];
let view = null;
let busy = false;

const lines = ({ text, reply, seen }) => [
  speech("doctor", "You", text),
  ...(seen ? [element("p", "seen aside", seen)] : []),
  speech("patient", "Patient", reply),
];

function actionButton(action) {
  const button = element("button", "", action.label);
  button.onclick = () => {
    if (!action.warning || confirm(action.warning)) move({ action: action.name }, action.done);
  };
  return button;
}

function showLog(exchanges) {
  // Only new lines are added, so that a screen reader reads out only those.
  const [old, now] = [view?.exchanges ?? [], exchanges].map((all) => all.map((e) => JSON.stringify(e)));
  let kept = 0;
  while (kept < old.length && old[kept] === now[kept]) kept++;
  const nodes = exchanges.slice(0, kept).flatMap(lines).length;
  [...log.children].slice(nodes).forEach((node) => node.remove());
  log.append(...exchanges.slice(kept).flatMap(lines));
}

function showLatest() {
  byId("talk").scrollTop = log.hasChildNodes() ? byId("talk").scrollHeight : 0;
}

function panel({ title, lines }, at) {
  const list = element("ul", "", ...lines.map((line) => element("li", "", line)));
  Object.assign(list, { tabIndex: 0, ariaLabel: title }); // so that keys can scroll it
  const details = element("details", "", element("summary", "", title), list);
  details.ontoggle = showLatest;
  return Object.assign(details, { name: "panel", open: byId("panels").children[at]?.open });
}

function show(next, done = "") {
  const movedOn = view && view.title !== next.title;
  showLog(next.exchanges);
  setClock(next.seconds_left, () => busy || load());
  byId("notice").textContent = next.notice || done;
  byId("panels").replaceChildren(...next.panels.map(panel));
  document.title = byId("title").textContent = next.title;
  byId("about").textContent = next.about;
  byId("form").hidden = !next.listening;
  byId("actions").replaceChildren(...next.actions.map(actionButton));
  if (next.link) {
    const [words, href] = next.link;
    byId("actions").append(Object.assign(element("a", "", words), { href }));
  }
  (next.listening && !movedOn ? box : byId("title")).focus();
  showLatest();
  view = next;
}

function settle(body, next, stale, done) {
  // A turn may have been saved although its answer was lost on the way.
  const arrived = !stale || (body.text && next.exchanges.at(-1)?.text === body.text);
  if (arrived) box.value = "";
  else complain("The interview had moved on, so that was not sent. This is where it stands.");
  show(next, arrived ? done : "");
}

async function move(body, done) {
  if (busy || !view) return;
  busy = box.readOnly = true;
  complain("");
  byId("waiting").textContent = body.text ? "Waiting for the reply…" : "";
  try {
    const { value, stale } = await call("move", { step: view.step, ...body });
    if (value.help) showHelp(value.help, () => move({ ...body, guard: false }));
    else settle(body, value, stale, done);
  } catch (error) {
    complain(`Not sent: ${error.message}.`);
  }
  byId("waiting").textContent = "";
  busy = box.readOnly = false;
}

byId("form").onsubmit = (event) => {
  event.preventDefault();
  if (box.value.trim()) move({ text: box.value.trim() });
};

async function load() {
  busy = true;
  try {
    show((await call("state")).value);
    complain("");
  } catch (error) {
    setClock(null);
    complain(`The interview did not load: ${error.message}. Reload the page.`);
  }
  busy = false;
}

addEventListener("resize", showLatest); // a phone was turned, or its keyboard opened
await load();
