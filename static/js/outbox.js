// Answers on their way to the server. Each stays in the browser's storage until the server has said what became of it.

const PATIENCE = 60_000;
const PASSING = [408, 429, 502, 503, 504];

export class Outbox {
  /** `owner` names the user and the campaign. What an earlier page of theirs left unsent comes first. */
  constructor(owner) {
    this.prefix = `unsent ${owner} `;
    this.isStored = true;
    this.added = 0;
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    this.items = keys.sort().map((key) => ({ ...JSON.parse(localStorage.getItem(key)), key, wasSent: true }));
  }

  add(item) {
    item.key = `${this.prefix}${Date.now()} ${String(this.added++).padStart(6, "0")}`;
    this.items.push(item);
    this.store(item);
  }

  store({ key, card, ...item }) {
    try {
      localStorage.setItem(key, JSON.stringify(item));
    } catch {
      this.isStored = false;
    }
  }

  remove(item) {
    this.items = this.items.filter((other) => other !== item);
    localStorage.removeItem(item.key);
  }
}

/**
 * Get an address, or post `fields` to it. The outcome is "done"; "away" or "signed-out", after which the same request
 * can succeed; or "failed", after which it cannot.
 */
export async function request(address, headers, fields) {
  // Not the form's token, which signing in again makes void.
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];
  if (fields && !token) return { outcome: "signed-out" };
  const options = { headers: { "HX-Request": "true", ...headers }, redirect: "manual", signal: AbortSignal.timeout(PATIENCE) };
  if (fields) {
    const body = new URLSearchParams(fields);
    // Browsers let only a small request outlive its page.
    Object.assign(options, { method: "POST", body, keepalive: body.toString().length < 30_000 });
    options.headers["X-CSRFToken"] = token;
  }
  try {
    const response = await fetch(address, options);
    const { status } = response;
    if (response.type === "opaqueredirect" || status === 401 || response.headers.has("HX-Redirect")) return { outcome: "signed-out" };
    if (!response.ok) return { outcome: PASSING.includes(status) ? "away" : "failed", status };
    const page = Object.assign(document.createElement("template"), { innerHTML: await response.text() });
    return { outcome: "done", page: page.content, headers: response.headers };
  } catch {
    return { outcome: "away" };
  }
}
