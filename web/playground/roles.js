// Which ready operations a person gets, and where their edits are kept.

import { dataOf } from "./http.js";
import { currentUser, send } from "./session.js";

/** The folders in operations/ that each role is shown. */
export const foldersOf = {
  guest: ["everyone"],
  customer: ["everyone", "customer"],
  staff: ["staff"],
  manager: ["staff", "manager"],
  admin: ["admin"],
};

/** @returns {Promise<keyof typeof foldersOf>} */
export async function currentRole() {
  if (!currentUser()) return "guest";
  const { viewer } = dataOf(await send({ query: "{ viewer { isAdmin memberships { role } } }" }));
  if (!viewer) return "guest";
  if (viewer.isAdmin) return "admin";
  if (viewer.memberships.some((/** @type {{role: string}} */ { role }) => role === "MANAGER")) return "manager";
  return viewer.memberships.length ? "staff" : "customer";
}

/**
 * Each browser tab keeps its own edits for each role, and a new one starts from the ready operations.
 * @param {string} role
 */
export function storageFor(role) {
  const prefix = `${role}.`;
  const keys = () => Object.keys(sessionStorage).filter((key) => key.startsWith(prefix));
  return {
    getItem: (/** @type {string} */ key) => sessionStorage.getItem(prefix + key),
    setItem: (/** @type {string} */ key, /** @type {string} */ value) => sessionStorage.setItem(prefix + key, value),
    removeItem: (/** @type {string} */ key) => sessionStorage.removeItem(prefix + key),
    clear: () => keys().forEach((key) => sessionStorage.removeItem(key)),
    get length() {
      return keys().length;
    },
  };
}
