import { byId, call, complain, element, speech } from "./page.js";

const [log, box] = [byId("log"), byId("text")];
let view = null;
let busy = false;

const lines = (exchange) =>
  exchange.out_of_role
    ? [speech("notice", "Out of role", exchange.reply)]
    : [speech("doctor", "You", exchange.text), speech("patient", "Patient", exchange.reply)];

function actionButton(action) {
  const button = element("button", "", action.label);
  button.onclick = () => {
    if (!action.warning || confirm(action.warning)) move({ action: action.name });
  };
  return button;
}

function show(next) {
  // Only new lines are added, so that a screen reader reads out only those.
  const fresh = !view || view.title !== next.title || view.exchanges.length > next.exchanges.length;
  if (fresh) log.replaceChildren();
  log.append(...next.exchanges.slice(fresh ? 0 : view.exchanges.length).flatMap(lines));
  document.title = byId("title").textContent = next.title;
  byId("about").textContent = next.about;
  byId("form").hidden = !next.listening;
  byId("actions").replaceChildren(...next.actions.map(actionButton));
  if (next.link) {
    const [words, href] = next.link;
    byId("actions").append(Object.assign(element("a", "", words), { href }));
  }
  (next.listening && !(fresh && view) ? box : byId("title")).focus();
  byId("talk").scrollTop = byId("talk").scrollHeight;
  view = next;
}

async function move(body) {
  if (busy || !view) return;
  busy = box.readOnly = true;
  complain("");
  byId("waiting").textContent = body.text ? "Waiting for the reply…" : "";
  try {
    const { value, stale } = await call("move", { step: view.step, ...body });
    // A turn may have been saved although its answer was lost on the way.
    const arrived = !stale || (body.text && value.exchanges.at(-1)?.text === body.text);
    if (arrived) box.value = "";
    else complain("The interview had moved on, so that was not sent. This is where it stands.");
    show(value);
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

try {
  show((await call("state")).value);
} catch (error) {
  complain(`The interview did not load: ${error.message}. Reload the page.`);
}
