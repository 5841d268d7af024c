// Remembers "No spoilers" from one match to the next. A browser may forbid storage, and then the
// choice lasts only as long as the page.

const SUSPENSE_KEY = "callbreak-no-spoilers";

export function wantsSuspense() {
  try {
    return localStorage.getItem(SUSPENSE_KEY) === "true";
  } catch {
    return false;
  }
}

export function rememberSuspense(wanted) {
  try {
    localStorage.setItem(SUSPENSE_KEY, wanted);
  } catch {
    // See above.
  }
}
