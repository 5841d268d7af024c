// What the saver needs to know about a request. It imports nothing, so that Node can test it.

/** `status` is 0 if no answer came. */
export class Refusal extends Error {
  constructor(status, message = "") {
    super(message);
    this.status = status;
  }

  /** Whether the same request may get through later. */
  get isOutage() {
    return this.status === 0 || this.status >= 500;
  }
}

/** `crypto.randomUUID` is missing over plain HTTP. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
