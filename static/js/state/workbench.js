import { data } from "../dom.js";
import { dismiss, notify } from "../notices.js";
import { Refusal, Transport } from "../transport.js";
import { differsInWork } from "./document.js";
import { History } from "./history.js";
import { lockedBy, mayMoveThings } from "./lock.js";
import { Queue } from "./queue.js";
import { Reel } from "./reel.js";
import { Screen } from "./screen.js";
import { confirm, edited, findFaults, without } from "./unconfirmed.js";

/** @typedef {import("./document.js").Doc} Doc */
/** @typedef {import("./document.js").Changes} Changes */
/** @typedef {import("../transport.js").Reply} Reply */
/** @typedef {{type: string} & Record<string, unknown>} Action */
/**
 * @typedef {object} ActionOptions
 * @property {File[]} [files]
 * @property {unknown} [gesture]
 * @property {boolean} [undoable]
 * @property {boolean} [quiet] No "change" event: for one of a quick series that ends with `refresh`.
 * @property {string[]} [panels] The only panels to draw again, in such a series.
 * @property {number} [lasts] How many milliseconds the frames of its reply should take to show.
 * @property {AbortSignal} [signal] Calls the action off.
 * @property {boolean} [waits] If nothing answers, it waits for the server in place of failing.
 */
/**
 * @typedef {object} Waiting
 * @property {Action} action
 * @property {import("./queue.js").Edit[]} edits Those made after it was asked for, and before the next action.
 * @property {(reply: Reply) => void} resolve
 * @property {(why: Refusal) => void} reject
 */
/** @typedef {ActionOptions & Waiting} PendingAction */

const RETRY_MS = 1000;
const NOTICEABLE_MS = 50;
const NOT_DONE = "That was not done, since the server is not answering.";
const NOT_SENT = "The file could not be sent. Try opening it again.";
const CALLED_OFF = { panels: {}, parts: [] };

/**
 * One document and the panels that show it. An edit changes the document at once, so it means what was on the screen,
 * and is saved whether or not anything answers. One request is in flight at a time, with the newest document.
 *
 * Events: "change" (the document), "patched" (the panels), "idle" (nothing is left to draw), "refused" (some values
 * were taken back) and "travel" (undo or redo was asked for).
 */
export class Workbench extends EventTarget {
  history = new History();
  /** Whether replies take long enough for an edit to be worth showing ahead of them. The first may. */
  isSlow = true;
  /** Resolves once every action so far is done, refused or called off. */
  settled = Promise.resolve();
  #queue;
  #busy = false;
  #stale = false;
  /** How often the document has been replaced by another, and how many of those times the panels have followed. */
  #replaced = 0;
  #followed = 0;
  #retry = () => {};
  #screen;
  #reel = new Reel((panels) => this.#screen.paint(panels, this.#stale));
  /** @type {Doc} */
  #accepted;

  /**
   * @param {HTMLElement} root
   * @param {Transport} [transport]
   */
  constructor(root, transport = new Transport()) {
    super();
    const state = data(root, "workbench");
    this.root = root;
    this.transport = transport;
    /** @type {Doc} */
    this.document = state.document;
    /** @type {{width: number, height: number}} */
    this.frame = state.frame;
    this.#accepted = this.document;
    this.#queue = new Queue(this.document);
    this.#screen = new Screen(root, () => this.dispatchEvent(new Event("patched")));
  }

  /**
   * Set values.
   * @param {Changes} changes
   * @param {unknown} [gesture] Changes with the same gesture are one step to undo.
   */
  set(changes, gesture) {
    this.update((doc) => edited(doc, changes), { gesture });
  }

  /**
   * Show another document. Actions that were meant for this one are called off.
   * @param {Doc} doc
   * @param {ActionOptions} [options]
   */
  replace(doc, options = {}) {
    this.#callOff(this.#queue.actions);
    this.#leaveFor(doc);
    this.#commit(doc, options);
  }

  /**
   * Show a document that Python sent unasked, with its panels: Python may be too busy to draw any others.
   * @param {Doc} doc
   * @param {Record<string, string>} panels
   * @param {unknown} gesture
   */
  receive(doc, panels, gesture) {
    this.#callOff(this.#queue.actions);
    if (differsInWork(this.document, doc)) this.history.record(this.document, gesture);
    this.document = this.#accepted = doc;
    this.#followed = ++this.#replaced;
    this.#reel.clear();
    this.#screen.answered();
    this.#screen.disown();
    this.#lock();
    this.#screen.paint(panels, false);
    // The reply that is on its way is about the document before.
    this.#stale = this.#busy;
    this.dispatchEvent(new Event("change"));
  }

  /**
   * Change the document in any way that leaves every weight and example in its place.
   * @param {import("./queue.js").Edit} edit
   * @param {ActionOptions} [options]
   */
  async update(edit, options = {}) {
    this.#queue.note(edit);
    this.#commit(edit(this.document), options);
    return this.document;
  }

  /** Draw every panel again, and tell the listeners. */
  refresh() {
    this.#redraw();
    this.dispatchEvent(new Event("change"));
  }

  /**
   * Have Python change the document. If it refuses or cannot be reached, the promise rejects and nothing changes.
   * @param {Action} action
   * @param {ActionOptions} [options]
   * @returns {Promise<Reply>}
   */
  act(action, options = {}) {
    /** @type {Promise<Reply>} */
    const done = new Promise((resolve, reject) => {
      this.#queue.add({ ...options, action, edits: [], resolve, reject }, this.document);
    });
    this.#lock();
    this.settled = Promise.allSettled([this.settled, done]).then(() => {});
    this.#retry();
    this.#catchUp();
    return done;
  }

  /**
   * Ask about the document as it now is, and leave it so.
   * @param {Action} query
   * @param {import("../transport.js").Sending} [sending]
   */
  async ask(query, sending) {
    return (await this.transport.send({ document: this.document, query }, sending)).result;
  }

  /**
   * @param {Action} query One that is answered with a file.
   * @param {import("../transport.js").Sending} [sending]
   */
  async askForFile(query, sending) {
    const { result, parts } = await this.transport.send({ document: this.document, query }, sending);
    return new File(parts, result.name, { type: result.type });
  }

  /** @param {"undo" | "redo"} direction */
  travel(direction) {
    this.dispatchEvent(new Event("travel"));
    dismiss();
    // To undo an action that is not done yet is to call it off.
    const last = this.#queue.actions.findLast(({ undoable }) => undoable !== false);
    if (last) {
      if (direction === "undo") this.#callOff([last]);
      return this.refresh();
    }
    const doc = this.history.travel(direction, this.document);
    if (doc === this.document) return;
    const { mode, notation, step, backward } = this.document.view;
    const view = { "view.mode": mode, "view.notation": notation, "view.step": step, "view.backward": backward };
    this.replace(edited(doc, view), { undoable: false });
  }

  /**
   * Go back to before a gesture, unless other changes have followed it.
   * @param {unknown} gesture
   */
  abandon(gesture) {
    if (!this.#queue.actions.length) this.#show(this.history.abandon(gesture, this.document));
  }

  /**
   * The room for the diagram.
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    if (width === this.frame.width && height === this.frame.height) return;
    this.frame = { ...this.frame, width, height };
    this.#redraw();
  }

  /**
   * @param {Doc} doc
   * @param {ActionOptions} options
   */
  #commit(doc, { gesture, undoable = true, quiet = false }) {
    if (undoable && differsInWork(this.document, doc)) {
      this.history.record(this.document, gesture);
      dismiss(); // What was said of the work may no longer be true.
    }
    this.#show(doc, quiet);
  }

  /** @param {Doc} doc */
  #show(doc, quiet = false) {
    if (doc === this.document) return;
    this.document = doc;
    this.#redraw();
    if (!quiet) this.dispatchEvent(new Event("change"));
  }

  #redraw() {
    this.#stale = true;
    this.#catchUp();
  }

  /** @param {Doc} doc One whose weights and examples may be in other places. */
  #leaveFor(doc) {
    if (doc === this.document) return;
    this.#replaced++;
    this.#screen.disown();
    this.#lock();
  }

  #lock() {
    const actions = this.#queue.actions.map(({ action }) => action);
    this.#screen.lock(lockedBy(actions, this.#followed < this.#replaced));
  }

  /** @param {PendingAction[]} actions */
  #callOff(actions) {
    for (const pending of [...actions]) {
      this.#queue.remove(pending);
      pending.resolve(CALLED_OFF);
    }
    this.#lock();
  }

  /**
   * @param {PendingAction} pending
   * @param {Refusal} refusal
   */
  #fail(pending, refusal) {
    this.#queue.remove(pending);
    pending.reject(refusal);
    this.#stale = true;
    this.#lock();
  }

  async #catchUp() {
    if (this.#busy) return;
    this.#busy = true;
    this.root.toggleAttribute("data-busy", true);
    try {
      while (this.#stale || this.#queue.actions.length) await this.#exchange();
    } finally {
      this.#busy = false;
      this.root.toggleAttribute("data-busy", false);
      this.dispatchEvent(new Event("idle"));
    }
  }

  /** One request and its reply: the first action that waits, or else only the panels. */
  async #exchange() {
    const [[pending], replaced, began] = [this.#queue.actions, this.#replaced, performance.now()];
    const sent = pending ? this.#queue.start : this.document;
    const some = this.#stale ? undefined : pending?.panels;
    // The frames of a series follow their document, however slowly they come. Anything else outdates them.
    if (!some) {
      this.#reel.clear();
      this.#screen.wait();
    }
    this.#stale = false;
    const reply = await this.#send(sent, pending, some).catch((/** @type {Error} */ error) => error);
    this.isSlow = performance.now() - began > NOTICEABLE_MS;
    if (reply instanceof Error && !(reply instanceof Refusal && (pending || !reply.isPassing))) return this.#giveUp();

    this.#screen.answered();
    this.#callOff(this.#queue.actions.filter(({ signal }) => signal?.aborted));
    if (replaced !== this.#replaced || (pending && pending !== this.#queue.actions[0])) this.#stale = true;
    else if (!(reply instanceof Refusal)) this.#finish(reply, sent, pending, Boolean(some));
    else if (pending) this.#fail(pending, reply);
    else if (sent === this.document) await this.#takeBack(reply).catch(() => this.#giveUp());
  }

  /**
   * @param {Doc} document
   * @param {PendingAction} [pending]
   * @param {string[]} [some] The only panels to draw, in a series.
   */
  #send(document, pending, some) {
    const frame = { ...this.frame, moving: Boolean(some) };
    const request = { document, action: pending?.action, panels: some ?? this.#screen.panelNames, frame };
    return this.transport.send(request, { files: pending?.files });
  }

  /**
   * @param {Reply} reply
   * @param {Doc} sent
   * @param {PendingAction | undefined} pending
   * @param {boolean} inSeries
   */
  #finish(reply, sent, pending, inSeries) {
    const done = reply.document ?? sent;
    const moved = this.#followed < this.#replaced || (pending && mayMoveThings(pending.action));
    confirm(done);
    this.#accepted = done;
    this.#followed = this.#replaced;
    if (pending) {
      const stale = this.#stale;
      this.#commit(this.#queue.finish(pending, done), pending);
      this.#stale = stale || this.document !== done;
      this.#screen.disownOverwritten(this.document);
    }
    if (reply.notice) notify(reply.notice);
    this.#lock();
    if (inSeries) this.#reel.add(reply, pending?.lasts ?? 0);
    // Once things have moved, nothing that was typed before may stay in its field.
    else this.#screen.paint(reply.panels, this.#stale && !moved);
    pending?.resolve(reply);
  }

  /** @param {Refusal} refusal Of the document as it is. */
  async #takeBack(refusal) {
    const refused = this.document;
    const faults = await findFaults(refused, (trial) => this.#send(trial).then(() => true, falseIfRefused));
    this.#screen.doubt();
    if (!faults.length) {
      this.history.rewind(this.#accepted);
      this.replace(this.#accepted, { undoable: false });
      return notify(refusal);
    }
    const mended = without(this.document, faults);
    this.#queue.start = without(this.#queue.start, faults);
    this.history.amend((doc) => without(doc, faults), mended);
    this.#show(mended);
    const detail = { paths: faults.map(([path]) => path), why: refusal.message };
    this.dispatchEvent(new CustomEvent("refused", { detail }));
    notify(refusal);
  }

  /** Nothing answered. An action fails now, not to surprise anyone later; the panels are asked for again and again. */
  async #giveUp() {
    this.isSlow = this.#stale = true;
    this.#screen.unanswered();
    for (const pending of this.#queue.actions.filter(({ waits }) => !waits)) {
      // A file that cannot be read fails like a lost connection.
      this.#fail(pending, new Refusal({ msg: pending.files?.length ? NOT_SENT : NOT_DONE }));
    }
    await new Promise((resolve) => {
      this.#retry = () => resolve(null);
      setTimeout(resolve, RETRY_MS);
    });
  }
}

/**
 * False for a refusal. Any other error is thrown on, since it says nothing about the request.
 * @param {Error} error
 */
function falseIfRefused(error) {
  if (error instanceof Refusal && !error.isPassing) return false;
  throw error;
}
