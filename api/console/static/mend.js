// The ways on from a run that stopped: try the step again, pick its object, skip it, or go on after doing it by hand.

import { linkTo } from "./address.js";
import { refreshDevices } from "./devices.js";
import { hideLive, showLive } from "./live.js";
import { byId, make, write } from "./page.js";
import { Places } from "./places.js";
import { Refusal, SLOW_MS, call, command, persist, report } from "./service.js";
import { stepRow } from "./steps.js";
import { Values, namesIn } from "./values.js";

const values = new Values(byId("mend-values"));
let run;
let stop;
let heldBack;

export function hideMend() {
  byId("mend").hidden = byId("mend-moved").hidden = true;
  values.show([]);
  showRecorded();
}

export async function offerMend(ended, signal) {
  run = ended;
  if (!run.error || run.mended_by) return;
  try {
    stop = await persist(() => call(`runs/${run.id}/mend`, { signal }));
  } catch (error) {
    if (!["not_mendable", "already_mended"].includes(error.code)) throw error;
    stop = { ways: [], why: error.message };
  }
  const ways = stop.last ? stop.ways.filter((way) => way === "retry" || way === "pick") : stop.ways;
  const what = stop.steps?.length > 1 || run.steps[stop.step]?.repeats ? "the repetition" : "this step";
  write(byId("mend-title"), ways.length ? `Go on from step ${stop.step + 1}` : "This run can't go on");
  byId("mend-step").hidden = !ways.length;
  if (ways.length) byId("mend-step").replaceChildren(stepRow(run.steps[stop.step], stop.step, new Places(run.instruction ?? "", run.steps)));
  write(byId("mend-note"), stop.why ?? noteOn(what, ways));
  write(byId("mend-skip"), `Skip ${what}`);
  for (const way of ["retry", "pick", "skip", "done"]) byId(`mend-${way}`).hidden = !ways.includes(way);
  const nearest = ways.includes("pick") ? run.error.nearest.filter((label) => !label.includes("•")) : [];
  const button = (label) => make("button", { onclick: (event) => goOn(event, { way: "pick", label }) }, `Use “${label}”`);
  byId("mend-nearest").replaceChildren(...nearest.map(button));
  byId("mend-nearest").hidden = !nearest.length;
  values.show(ways.length ? namesIn(stepsLeft(), stop.kept) : []);
  byId("mend").hidden = false;
}

/** A step that was to save a value may be skipped, and its value is then the person's to give. */
function stepsLeft() {
  const isLeft = ({ status }, index) => !["done", "skipped"].includes(status) || stop.steps.includes(index);
  return run.steps.map((step, index) => (stop.steps.includes(index) ? { ...step, kind: null } : step)).filter(isLeft);
}

function noteOn(what, ways) {
  const unknown = run.actions.some(({ step, aside, outcome }) => stop.steps.includes(step) && !aside && outcome === "unknown");
  return [
    stop.begun && `Some of ${what} ${unknown ? "may have reached the phone" : "was done"}, so it is not tried again. Look at the phone.`,
    stop.last && "No step comes after it.",
    ways.length && "A new run goes on from here, and repeats nothing.",
    ways.length && run.confirm === "none" && "It asks before risky steps.",
  ].filter(Boolean).join(" ");
}

const goOn = command("No reply came. Press it again: the run will go on only once.", async (asked) => {
  try {
    const next = await call(`runs/${run.id}/mend`, { json: { ...asked, ...values.read(), wait: false }, limit: SLOW_MS });
    location.hash = linkTo(next.id);
  } catch (error) {
    // The page is out of date. Opened anew, it links to the run that went on.
    if (error.code === "already_mended") dispatchEvent(new Event("hashchange"));
    if (!(error instanceof Refusal) || error.code !== "phone_moved") throw error;
    heldBack = asked;
    showNow();
    write(byId("mend-moved-message"), error.message);
    byId("mend-moved").hidden = false;
    // Never the button: a key press meant for something else must not agree.
    byId("mend-moved").focus();
  }
});

function showNow(picking) {
  byId("viewer").hidden = true;
  byId("now").ariaPressed = true;
  showLive(byId("run"), run.device, picking);
  refreshDevices().catch(report);
}

function focusPhone() {
  byId("live-title").focus();
  byId("live-phone").scrollIntoView({ block: "nearest" });
}

function showRecorded() {
  hideLive();
  byId("viewer").hidden = false;
  byId("now").ariaPressed = false;
}

for (const way of ["retry", "skip", "done"]) byId(`mend-${way}`).addEventListener("click", (event) => goOn(event, { way }));
byId("mend-anyway").addEventListener("click", (event) => goOn(event, { ...heldBack, anywhere: true }));

byId("mend-pick").addEventListener("click", () => {
  const pick = (event, label) => goOn(event, { way: "pick", label });
  showNow({ prompt: `Pick the object for step ${stop.step + 1}, or write its label. The run goes on at once.`, pick });
  focusPhone();
});

byId("now").addEventListener("click", () => {
  if (byId("viewer").hidden) return showRecorded();
  showNow();
  focusPhone();
});

byId("timeline").addEventListener("click", showRecorded);
byId("timeline").addEventListener("change", showRecorded);
