// A run's steps with their actions, and stepping through its screens.

import { setScreen } from "./address.js";
import { byId, capital, duration, make, reveal, speak, write } from "./page.js";
import { hasEnded } from "./service.js";
import { listPassedOver, markText, stepRows } from "./steps.js";
import { describe, showFrame } from "./viewer.js";

let revealing;

export class Timeline {
  #run;
  #rows;
  #marks;
  #frames = [];
  #closing = null;
  #shown = -1;
  #pointed;
  /** The screen that the person chose, or null to keep to the newest. */
  pinned;

  constructor(run, pinned) {
    [this.#run, this.pinned] = [run, pinned];
    this.#marks = markText(byId("run-text"), run.instruction ?? "", run.steps);
    this.#rows = stepRows(run.instruction ?? "", run.steps, () => [make("span", { className: "status" })]);
    byId("run-steps").replaceChildren(...this.#rows);
    listPassedOver(byId("run-passed"), run.passed_over);
    run.steps.forEach((step, index) => this.setStep(index, step));
    run.departures.forEach(({ step, message }) => this.note(step, message));
    run.actions.forEach((action) => this.add(action));
    byId("previous").onclick = () => this.#turn(-1);
    byId("next").onclick = () => this.#turn(1);
  }

  get count() {
    return this.#frames.length;
  }

  setStep(index, { status, reason, reason_code }) {
    const row = this.#rows[index];
    if (reason_code === "done_earlier") status = "done earlier";
    if (status === "pending" && hasEnded(this.#run.status)) status = "not reached";
    if (status === "failed" && this.#run.status === "cancelled") status = "cancelled";
    row.dataset.status = status;
    row.querySelector(".status").textContent = capital(status);
    if (status === "skipped" && reason) this.note(index, reason);
  }

  note(index, message) {
    const row = this.#rows[index];
    const isNew = [...row.querySelectorAll(".note")].every((note) => note.textContent !== message);
    if (isNew) row.append(make("p", { className: "note" }, message));
  }

  add(action) {
    this.#dropClosing();
    this.#addFrame(action.step, { screen: action.screen, screenshot: action.screenshot, caption: describe(action), action });
  }

  /** Adds the screen on which the run waits or ended, and shows the chosen one. */
  refresh() {
    const { question, error, status, actions } = this.#run;
    const screen = question?.screen ?? (hasEnded(status) ? (this.#run.screen ?? error?.screen ?? actions.at(-1)?.after) : null);
    const key = screen ? (question?.id ?? "end") : null;
    if (key !== this.#closing) {
      this.#dropClosing();
      const step = (question ?? error)?.step ?? Math.max(0, this.#run.steps.findLastIndex((one) => one.status !== "pending"));
      const caption = question ? "Waiting on this screen" : error ? "Stopped on this screen" : "Ended on this screen";
      if (screen) this.#addFrame(step, { screen, screenshot: error?.screenshot, caption, bounds: question?.bounds });
      this.#closing = key;
      // Nobody should approve a step while looking at an older screen.
      if (question) this.pinned = null;
    }
    this.#show(Math.min(this.pinned ?? Infinity, this.#frames.length - 1));
    if (error?.step != null && !screen && this.pinned === null) revealRow(this.#rows[error.step]);
  }

  /** Keeps to the screen that is shown, so that a reload shows it too. */
  pin() {
    if (this.#shown >= 0) setScreen(this.#shown);
  }

  #addFrame(step, frame) {
    const index = this.#frames.length;
    const radio = make("input", { type: "radio", name: "screen", onchange: () => this.#choose(index) });
    const seconds = frame.action?.seconds;
    const time = seconds != null && make("span", { className: "quiet" }, duration(seconds));
    this.#rows[step].append(make("label", { className: "frame" }, radio, make("span", {}, frame.caption), " ", time));
    this.#frames.push({ ...frame, step, radio });
  }

  #dropClosing() {
    if (this.#closing) this.#frames.pop().radio.parentElement.remove();
    this.#closing = null;
  }

  #turn(by) {
    const frame = this.#frames[this.#shown + by];
    if (!frame) return;
    this.#choose(this.#shown + by);
    speak(`${byId("viewer-title").textContent}. Step ${frame.step + 1}. ${frame.caption}.`);
  }

  #choose(index) {
    this.pinned = !hasEnded(this.#run.status) && index === this.#frames.length - 1 ? null : index;
    this.#show(index);
    setScreen(this.pinned);
  }

  #show(index) {
    const frame = this.#frames[index];
    const count = this.#frames.length;
    this.#shown = index;
    write(byId("viewer-title"), frame ? `Screen ${index + 1} of ${count}` : "Phone");
    // Not `disabled`, which would drop the focus at either end.
    byId("previous").ariaDisabled = index <= 0;
    byId("next").ariaDisabled = index >= count - 1;
    // The radio buttons are the way in by keyboard, once there are any.
    byId("timeline").tabIndex = frame ? -1 : 0;
    showFrame(frame ?? null);
    if (frame && frame !== this.#pointed) this.#point((this.#pointed = frame));
  }

  #point({ step, radio }) {
    const mark = this.#marks[step];
    radio.checked = true;
    byId("run-text").querySelector(".current")?.classList.remove("current");
    mark?.classList.add("current");
    if (mark) reveal(mark, byId("run-text"));
    revealRow(radio.parentElement);
  }
}

/** Rows out of view have only a guessed height, which they give up once they are drawn. */
function revealRow(element, frames = 3) {
  reveal(element, byId("timeline"));
  cancelAnimationFrame(revealing);
  if (frames) revealing = requestAnimationFrame(() => element.isConnected && revealRow(element, frames - 1));
}
