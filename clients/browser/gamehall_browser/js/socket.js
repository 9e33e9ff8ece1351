// The JSON protocol over a WebSocket that heals itself.

import { HallError } from "./api.js";

const HEARTBEAT_S = 10;
const SILENCE_MS = 2.5 * HEARTBEAT_S * 1000;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 5000; // Well within the time for which a seat is kept.
const PASSING = new Set(["unavailable", "timeout", "too_many_requests"]);

/** Whether an error may be gone at the next try. */
export const isPassing = (error) => PASSING.has(error.code);

/**
 * Besides the protocol's events, it emits `status` whenever `status` changes: its `state` is "connecting", "online",
 * "away" (it tries again) or "closed" (it does not), and its `error` says why.
 */
export class Socket {
  status = { state: "closed", error: null };
  #greet;
  #hello;
  #events = new EventTarget();
  #wire = null;
  #pending = new Map();
  #lastId = 0;
  #retryMs = FIRST_RETRY_MS;
  #timer = 0;

  /**
   * @param greet Runs on each new connection, to log in. It is given a function that sends a request.
   * @param hello More arguments of `hello`.
   */
  constructor(greet, hello = {}) {
    this.#hello = hello;
    this.#greet = greet;
  }

  /** Listen until `signal` aborts, or the function that is returned is called. */
  on(name, listener, signal) {
    const hear = (event) => listener(event.detail);
    this.#events.addEventListener(name, hear, { signal });
    return () => this.#events.removeEventListener(name, hear);
  }

  /** Connect afresh. */
  open() {
    this.#set("connecting");
    this.#connect();
  }

  /** Stop for good, or until `open`. */
  close(error = null) {
    this.#hangUp(error);
    this.#set("closed", error);
  }

  /** Resolves once logged in, and rejects if the socket is closed first. */
  online() {
    return new Promise((resolve, reject) => {
      const check = ({ state, error }) => {
        if (state === "online") resolve();
        else if (state === "closed") reject(error ?? lost());
        else return;
        stop();
      };
      const stop = this.on("status", check);
      check(this.status);
    });
  }

  /** The response, or a HallError. Nothing waits for a connection: by then a request may be out of date. */
  request(command, args) {
    return this.status.state === "online" ? this.#send(command, args) : Promise.reject(this.status.error ?? lost());
  }

  #connect() {
    this.#hangUp();
    const wire = (this.#wire = new WebSocket(`${location.origin.replace(/^http/, "ws")}/ws`));
    wire.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    wire.onclose = () => this.#fail(lost());
    wire.onopen = async () => {
      try {
        await this.#send("hello", { version: 1, heartbeat_s: HEARTBEAT_S, ...this.#hello });
        await this.#greet((command, args) => this.#send(command, args));
        if (wire !== this.#wire) return;
        this.#retryMs = FIRST_RETRY_MS;
        this.#set("online");
      } catch (error) {
        if (wire === this.#wire) this.#fail(error);
      }
    };
    this.#awaitSign();
  }

  #send(command, args) {
    return new Promise((resolve, reject) => {
      if (this.#wire?.readyState !== WebSocket.OPEN) throw lost();
      this.#pending.set(++this.#lastId, { resolve, reject });
      this.#wire.send(JSON.stringify({ ...args, do: command, id: this.#lastId }));
    });
  }

  #receive(message) {
    this.#awaitSign();
    if (message.event === "bye") {
      this.#fail(new HallError(message.error, message.message));
    } else if (message.event === "ping") {
      // Answered and not timed, because a hidden tab's timers may run only once a minute.
      this.#wire.send(JSON.stringify({ do: "ping" }));
    } else if (message.event) {
      this.#events.dispatchEvent(new CustomEvent(message.event, { detail: message }));
    } else {
      const request = this.#pending.get(message.id);
      this.#pending.delete(message.id);
      if (message.ok) request?.resolve(message);
      else request?.reject(new HallError(message.error, message.message));
    }
  }

  #awaitSign() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#fail(lost()), SILENCE_MS);
  }

  #fail(error) {
    if (!isPassing(error)) return this.close(error);
    this.#hangUp(error);
    // Chance keeps a whole class from coming back in the same instant.
    this.#timer = setTimeout(() => this.#connect(), this.#retryMs * (0.5 + Math.random() / 2));
    this.#retryMs = Math.min(2 * this.#retryMs, LAST_RETRY_MS);
    this.#set("away", error);
  }

  #hangUp(error) {
    clearTimeout(this.#timer);
    const wire = this.#wire;
    this.#wire = null;
    if (wire) {
      wire.onmessage = wire.onclose = null;
      // A browser reports it as an error if a socket is closed before it has opened.
      if (wire.readyState === WebSocket.CONNECTING) wire.onopen = () => wire.close();
      else wire.close();
    }
    for (const { reject } of this.#pending.values()) reject(error ?? lost());
    this.#pending.clear();
  }

  #set(state, error = null) {
    this.status = { state, error };
    this.#events.dispatchEvent(new CustomEvent("status", { detail: this.status }));
  }
}

function lost() {
  return new HallError("unavailable", "there is no connection to the hall");
}
