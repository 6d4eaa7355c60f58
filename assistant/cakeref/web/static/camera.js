// The camera page. One frame is on its way at a time, so a slow network drops frames and never lags.

import { Capture } from "./capture.js";
import { element, pause, remembered, request, say, sentence } from "./common.js";

const FRAME_INTERVAL = 200;
const REOPEN_AFTER = 3000;
const DARKEN_AFTER = 20_000;
const REMARK_LASTS = 15_000;
const RETRY_AFTER = 1000;

const capture = new Capture(element("preview"));
const phone = remembered("sessionStorage", "phone") ?? remembered("sessionStorage", "phone", String(Math.random()));
let run = null; // stands for the present stream or photo, so that an earlier one knows that it has been stopped
let wakeLock = null;
let brightUntil = 0;
let remarkTimer = 0;

function advise({ advice, news = "", good = false, found = false }) {
  say(element("advice"), advice);
  say(element("news"), news);
  element("advice").classList.toggle("good", good);
  if (!found) brightUntil = Date.now() + DARKEN_AFTER;
  element("shade").hidden = !run?.streaming || Date.now() < brightUntil;
}

function remark(text, lasts = REMARK_LASTS) {
  clearTimeout(remarkTimer);
  say(element("remark"), text);
  if (lasts) remarkTimer = setTimeout(say, lasts, element("remark"), "");
}

/** Ends whatever was going on. */
function begin(streaming, advice) {
  run = { streaming };
  capture.close();
  if (!streaming) wakeLock?.release();
  element("preview").hidden = element("stop").hidden = !streaming;
  element("welcome").hidden = element("start").hidden = streaming;
  element("last-photo").hidden = element("lenses").hidden = true;
  remark("");
  advise({ advice });
  return run;
}

/** WebKit grants the lock only during a tap, so it is asked for before anything is awaited. */
async function keepAwake() {
  if (!run?.streaming || wakeLock?.released === false) return;
  try {
    wakeLock = await navigator.wakeLock.request("screen");
    if (element("remark").textContent === sentence("may-sleep")) remark("");
  } catch {
    if (run.streaming) remark(sentence("may-sleep"), 0);
  }
}

function mayTakeOver() {
  const dialog = element("take-over");
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((done) =>
    dialog.addEventListener("close", () => done(dialog.returnValue === "yes"), { once: true }),
  );
}

/** Posts a picture, and shows the advice. A phone that has been replaced stops, and does not ask to come back. */
async function send(mine, kind, body, milliseconds) {
  const post = (more = "") => request(`${kind}?phone=${phone}${more}`, { method: "POST", body, milliseconds });
  let reply = await post(mine.takingOver ? "&take-over" : "");
  if (run === mine && reply.status === 409 && !mine.accepted && (await mayTakeOver())) {
    mine.takingOver = true;
    if (mine.streaming) return reply; // This frame is old by now.
    reply = await post("&take-over");
  }
  if (run !== mine) return reply;
  if (reply.ok) {
    if (mine.offline) remark(sentence("was-offline"));
    Object.assign(mine, { accepted: true, takingOver: false });
    advise(JSON.parse(reply.text));
  } else if (reply.status === 403 || reply.status === 409) {
    begin(false, reply.text);
  } else {
    advise({ advice: reply.text || sentence("offline") });
  }
  mine.offline = reply.status === 0;
  return reply;
}

async function openCamera(mine) {
  await capture.open();
  if (run !== mine) return run.streaming || capture.close();
  const lenses = await capture.lenses();
  const options = lenses.map(
    (one, at) => new Option(one.label || at + 1, one.deviceId, false, one.deviceId === capture.lens),
  );
  element("lens").replaceChildren(...options);
  element("lenses").hidden = lenses.length < 2;
}

async function stream() {
  const mine = begin(true, sentence("starting"));
  keepAwake();
  try {
    await openCamera(mine);
  } catch (error) {
    if (run !== mine) return;
    const denied = error.name === "NotAllowedError" || error.name === "SecurityError";
    begin(false, sentence(!navigator.mediaDevices ? "unsupported" : denied ? "denied" : "unavailable"));
    return remark(sentence("other-ways"), 0);
  }
  let lastPicture = Date.now();
  while (run === mine) {
    const interval = pause(FRAME_INTERVAL);
    const frame = document.hidden ? null : await capture.frame();
    if (run !== mine) return;
    if (frame) {
      if (!(await send(mine, "frame", frame, 5000)).ok) await pause(RETRY_AFTER);
      lastPicture = Date.now();
    } else if (!document.hidden && (!capture.track || Date.now() - lastPicture > REOPEN_AFTER)) {
      advise({ advice: sentence(capture.track ? "no-picture" : "starting") });
      await openCamera(mine).catch(async () => {
        if (run === mine) advise({ advice: sentence("unavailable") });
        await pause(REOPEN_AFTER);
      });
      lastPicture = Date.now();
    }
    await interval;
  }
}

/** The file goes as the phone made it. It is kept until it has arrived, since the table will have changed by then. */
async function sendPhoto(file) {
  const mine = begin(false, sentence("sending"));
  const picture = element("last-photo");
  URL.revokeObjectURL(picture.src);
  Object.assign(picture, { src: URL.createObjectURL(file), hidden: false });
  while (run === mine) {
    const { ok, status } = await send(mine, "photo", file, 60_000);
    if (ok && run === mine) remark(sentence("next-photo"), 0);
    if (![0, 408, 429].includes(status)) return;
    await pause(RETRY_AFTER);
  }
}

element("start").addEventListener("click", stream);
element("stop").addEventListener("click", () => begin(false, sentence("stopped")));
element("take").addEventListener("click", () => element("photo").click());
element("photo").addEventListener("change", ({ target }) => {
  if (target.files[0]) sendPhoto(target.files[0]);
  target.value = "";
});
element("lens").addEventListener("change", ({ target }) => capture.chooseLens(target.value));
document.addEventListener("click", () => {
  brightUntil = Date.now() + DARKEN_AFTER;
  element("shade").hidden = true;
  if (capture.track) keepAwake();
});
document.addEventListener("visibilitychange", () => {
  if (!run?.streaming) return;
  capture.close(); // After a call or a lock the old stream may stay black.
  if (document.hidden) return;
  remark(sentence("was-away"));
  keepAwake();
});
