// The browser's copies of text that the site does not have yet. A copy goes as soon as it is saved.

const PREFIX = "draft-copy:";
/** Writing this tells the open editors that their person has signed out. */
export const SIGNED_OUT = "draft-signed-out";

/** A browser may refuse storage, or have no room in it. */
function tried(act, otherwise) {
  try {
    return act();
  } catch {
    return otherwise;
  }
}

/** Newest first. `owner` is an account's id, or null for a visitor. */
export function allCopies() {
  const keys = tried(() => Object.keys(localStorage), []).filter((key) => key.startsWith(PREFIX));
  const copies = keys.map((key) => tried(() => ({ ...JSON.parse(localStorage[key]), key }), null));
  return copies.filter((copy) => copy?.draft).sort((one, other) => other.at - one.at);
}

export const forget = ({ key }) => tried(() => localStorage.removeItem(key));

/** Each tab has a copy of its own. The function writes it, or removes it for null, and says whether it could. */
export function keeper(tab, owner, place) {
  const key = PREFIX + tab;
  const write = (copy) => {
    if (copy) localStorage.setItem(key, JSON.stringify({ ...copy, owner, place, at: Date.now() }));
    else localStorage.removeItem(key);
    return true;
  };
  return (copy) => tried(() => write(copy), false);
}

/**
 * The copy that a page goes on with, if any. What a visitor typed goes to whoever signs in.
 * `place` names what the page was asked to open, and is empty for nothing in particular.
 * `drafts` are the ids of the team's drafts.
 */
export function copyToResume(copies, { owner, place, id, drafts }) {
  const mine = copies.filter((copy) => copy.owner === owner || copy.owner === null);
  const fits = (copy) => {
    if (drafts.includes(copy.draft.id)) return !place || copy.draft.id === id;
    return !place || (!copy.draft.id && copy.place === place);
  };
  return mine.find(fits);
}

/** Whoever has signed in must not find the text of the one who sat here before. */
export function forgetOthers(owner) {
  for (const copy of allCopies()) if (copy.owner !== owner && copy.owner !== null) forget(copy);
}

export function signOut() {
  tried(() => localStorage.setItem(SIGNED_OUT, String(Date.now())));
  for (const copy of allCopies()) forget(copy);
}
