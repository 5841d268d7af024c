// What this browser remembers between matches. Where it may store nothing, they last for the page.

const KEY = "callbreak-table";
const values = { speed: "Normal", tips: true };

try {
  Object.assign(values, JSON.parse(localStorage.getItem(KEY)));
} catch {
  // The defaults stand.
}

export const preferences = {
  get: (name) => values[name],
  set(name, value) {
    values[name] = value;
    try {
      localStorage.setItem(KEY, JSON.stringify(values));
    } catch {
      // See above.
    }
  },
};
