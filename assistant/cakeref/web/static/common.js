// What both pages need. Their sentences come from the server, in the phone's language.

export const element = (id) => document.getElementById(id);

export const sentence = (id) => element("sentences").content.getElementById(id).textContent;

export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

/** Shows the text in the element, or hides the element if there is none. */
export function say(target, text) {
  if (target.textContent !== text) target.textContent = text;
  target.hidden = !text;
}

/** Gives the reply's status and text. The status is 0 if no reply came in time. */
export async function request(path, { milliseconds = 10_000, ...options } = {}) {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), milliseconds);
  try {
    // Under the page's own policy, no-referrer, a browser may send "Origin: null". This one still keeps the key out.
    const reply = await fetch(path, { ...options, referrerPolicy: "origin", signal: timeout.signal });
    return { ok: reply.ok, status: reply.status, text: await reply.text() };
  } catch {
    return { ok: false, status: 0, text: "" };
  } finally {
    clearTimeout(timer);
  }
}

/** A browser that blocks storage only forgets the choice. */
export function remembered(storage, name, value) {
  try {
    if (value !== undefined) window[storage].setItem(name, value);
    return window[storage].getItem(name);
  } catch {
    return value ?? null;
  }
}
