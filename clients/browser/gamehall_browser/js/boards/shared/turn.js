/** The viewer's right to act: it ends when an action is sent, and returns if the hall refuses that action. */
export class Turn {
  #act;
  #redraw;
  #state = {};
  /** The action that the hall has yet to answer with a position, or null. */
  sent = null;

  constructor(act, redraw) {
    this.#act = act;
    this.#redraw = redraw;
  }

  get open() {
    return Boolean(this.#state.can_act) && this.sent === null;
  }

  /** The actions that may be sent now. */
  get legal() {
    return (this.open && this.#state.legal) || [];
  }

  /** Take in a state, and say whether its view is a new one: a draw offer, for one, repeats the view. */
  update(state) {
    const isNew = JSON.stringify(state.view) !== JSON.stringify(this.#state.view);
    // After a lost connection the same view can ask for an action again.
    if (isNew || (state.can_act && !this.#state.can_act)) this.sent = null;
    this.#state = state;
    return isNew;
  }

  async send(action) {
    this.sent = action;
    this.#redraw();
    try {
      await this.#act(action);
    } catch {
      // The page says why.
      this.sent = null;
      this.#redraw();
    }
  }
}
