// Carries the user's choices to Python, and files back. It outlives the pages; courier.py is its other end.

const LONGEST_HOLD_MS = 5000;
const LEADS_AWAY = "a[href], .stButton button, .stFormSubmitButton button";
// A form reports its own fields. A further run, asked of the page that it leaves, would lead back there.
const TYPED_INTO = ":is(.stTextInput, .stNumberInput) input:not(.stForm input)";

class Courier {
  /** Each edit has a number. These are the last one sent, and the last that Python has used. */
  sent = 0;
  received = 0;
  choices = [];
  setState = null;
  fetched = new Set();
  otherTabs = new BroadcastChannel("predcheck");

  constructor() {
    // A press elsewhere ends the typing at once, before that press can take the field away.
    const endTyping = (event) => {
      const field = this.typingIn;
      if (field && !event.composedPath().includes(field)) field.blur();
    };
    const commit = (event) => {
      if (!this.typingIn || (event.type === "keydown" && event.key !== "Enter")) return;
      this.typingIn = null;
      this.send();
    };
    const noteTyping = (event) => {
      if (event.target.matches(TYPED_INTO)) this.typingIn = event.target;
    };
    document.addEventListener("input", noteTyping, true);
    document.addEventListener("pointerdown", endTyping, true);
    for (const name of ["focusout", "keydown"]) document.addEventListener(name, commit, true);
    document.addEventListener("click", (event) => this.hold(event), true);
    this.otherTabs.addEventListener("message", ({ data }) => data !== this.edition && this.send());
  }

  /** Runs the page again. A choice goes with every run until Python has it, since any run may be cut short. */
  send(explorer, choice) {
    this.sent = Math.max(this.sent, this.received) + 1;
    this.choices = this.choices.filter(({ number }) => number > this.received);
    if (choice) this.choices.push({ number: this.sent, explorer, choice });
    this.setState("outbox", { number: this.sent, choices: this.choices });
  }

  /** Streamlit would let a click overtake what was typed before it. */
  hold(event) {
    const target = event.target.closest(LEADS_AWAY);
    if (!target || !event.isTrusted || event.ctrlKey || event.metaKey || this.received >= this.sent) return;
    event.preventDefault();
    event.stopPropagation();
    this.held = target;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.release(), LONGEST_HOLD_MS);
  }

  release() {
    this.held?.click();
    this.held = null;
  }

  hear(/** @type {News} */ { received, edition, files = {} }) {
    this.received = Math.max(this.received, received ?? 0);
    // Streamlit forgets the outbox when a fault empties the page.
    if (received === 0 && this.sent > 0) this.send();
    if (this.received >= this.sent) this.release();
    // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a channel has its page's origin
    if (edition && edition !== this.edition) this.otherTabs.postMessage((this.edition = edition));
    for (const [ticket, name] of Object.entries(files)) if (!this.fetched.has(ticket)) this.save(ticket, name);
  }

  async save(ticket, name) {
    this.fetched.add(ticket);
    const busy = document.head.appendChild(document.createElement("style"));
    busy.textContent = "* { cursor: progress !important; }";
    try {
      const address = `${location.pathname.replace(/\/$/, "")}/download`;
      const response = await fetch(address, { method: "POST", headers: { "X-Ticket": ticket } });
      // The page says why there is no file.
      if (!response.ok) return this.send();
      const href = URL.createObjectURL(await response.blob());
      Object.assign(document.createElement("a"), { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 1000);
    } finally {
      busy.remove();
    }
  }
}

export default ({ data, setStateValue }) => {
  const courier = (window.courier ??= new Courier());
  if (data) courier.hear(data);
  else courier.setState = setStateValue;
};
