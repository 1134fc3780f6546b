// Help for a user in danger: the quiet line, and the dialog shown when the guard holds a turn back.
import { byId, element } from "./page.js";

const NUMBER = /(\+?\d[\d -]*\d\d)/;

function writeWithLinks(node, words) {
  const dial = (number) =>
    Object.assign(element("a", "", number), { href: `tel:${number.replace(/[ -]/g, "")}` });
  node.replaceChildren(...words.split(NUMBER).map((part, at) => (at % 2 ? dial(part) : part)));
}

export function showHelp(words, sendAnyway) {
  writeWithLinks(byId("help-words"), words);
  byId("help-send").onclick = () => {
    byId("help").close();
    sendAnyway();
  };
  byId("help").showModal();
  byId("help-words").querySelector("a")?.scrollIntoView({ block: "nearest" });
}

byId("help-close").onclick = () => byId("help").close();
writeWithLinks(byId("help-line"), byId("help-line").textContent);
