// Every sentence that holds a value goes through here whole, so that a translation can put the value anywhere.

/**
 * say("{name} deals.", { name }) gives a string. If a value is an element, it gives children for an element.
 * @param {string} sentence
 * @param {object} values
 * @returns {any}
 */
export function say(sentence, values = {}) {
  const pieces = sentence.split(/\{(\w+)\}/).map((piece, at) => (at % 2 ? values[piece] : piece));
  return pieces.some((piece) => typeof piece === "object") ? pieces : pieces.join("");
}

/** One of two whole sentences, either of which may hold {count}. */
export function sayCount(count, one, other, values = {}) {
  return say(count === 1 ? one : other, { count, ...values });
}

/** "A, B and C", as children for an element. */
export function sayList(items) {
  const parts = new Intl.ListFormat("en-GB").formatToParts(Object.keys(items));
  return parts.map(({ type, value }) => (type === "element" ? items[value] : value));
}
