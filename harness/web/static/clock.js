// A station's clock. It only shows the time: the server is what ends the interview.
import { byId } from "./page.js";

const WARNING_SECONDS = 60;
let timer = null;

export function setClock(seconds, onZero) {
  clearInterval(timer);
  byId("clock").hidden = seconds === null;
  if (seconds === null) return;
  const deadline = Date.now() + 1000 * seconds;
  let warned = seconds <= WARNING_SECONDS;

  function draw() {
    const left = Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
    byId("clock").textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")} left`;
    if (!warned && left <= WARNING_SECONDS) {
      byId("notice").textContent = "One minute is left.";
      warned = true;
    }
    return left;
  }

  draw();
  timer = setInterval(() => draw() || onZero(), 500);
}
