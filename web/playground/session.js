// Who is signed in on this browser tab. The session lives in sessionStorage, so it survives a
// reload while another tab is someone else.

import { dataOf, post, serverTime } from "./http.js";

/**
 * @typedef {import("./http.js").Operation} Operation
 * @typedef {{token: string, refreshToken: string, deviceToken: string, expiresAt: string,
 *   user: {id: string, nickname: string}}} Session
 */

const storageKey = "pethome.session";
const payload = `{
  session { token refreshToken deviceToken expiresAt user { id nickname } }
  userErrors { message }
}`;
const soonestRenewal = 400;
const latestRenewal = 10 * 60_000;
const retryDelay = 5_000;

/** @type {Session | null} */
let session = JSON.parse(sessionStorage.getItem(storageKey) ?? "null");
/** @type {Promise<void> | undefined} */
let renewing;
let timer = 0;

/** Fires "change" when the session starts or is renewed, and "end" when it is over. */
export const events = new EventTarget();

export const currentUser = () => session?.user;

/** @returns {Record<string, string>} */
export const credentials = () => (session ? { Authorization: `Bearer ${session.token}` } : {});

/**
 * @param {string} nickname
 * @param {string} password
 */
export async function signIn(nickname, password) {
  const input = { nickname, password, deviceToken: localStorage.getItem(deviceKey(nickname)) };
  const answer = await askForSession(`mutation ($input: SignInInput!) { answer: signIn(input: $input) ${payload} }`, {
    input,
  });
  if (!answer.session) throw new Error(answer.userErrors[0].message);
  keep(answer.session, answer.lifetime);
}

export async function signOut() {
  try {
    await send({ query: "mutation { signOut { userErrors { message } } }" });
  } finally {
    forget();
  }
}

/**
 * Sends an operation as the signed-in person, and once more if the token turns out to have lapsed,
 * as it does while a computer sleeps.
 * @param {Operation} operation
 * @param {Record<string, string>} [headers] An Authorization among them is used as it is.
 */
export async function send(operation, headers = {}) {
  if (new Headers(headers).has("Authorization")) return post(operation, headers);

  const attempt = () => post(operation, { ...credentials(), ...headers });
  await renewing;
  const used = session;
  const result = await attempt();
  if (!used || !result.errors?.some((error) => error.extensions?.code === "UNAUTHENTICATED")) return result;
  if (session === used) await renew();
  return session?.user.id === used.user.id ? attempt() : result;
}

/** Trades the refresh token for a new pair. Only a refusal ends the session; an outage is waited out. */
export function renew() {
  renewing ??= refresh().finally(() => (renewing = undefined));
  return renewing;
}

async function refresh() {
  if (!session) return;
  const spent = session.refreshToken;
  try {
    const answer = await askForSession(
      `mutation ($spent: String!) { answer: sessionRefresh(refreshToken: $spent) ${payload} }`,
      { spent },
    );
    const renewal = { spent, next: answer.session, lifetime: answer.lifetime };
    otherTabs.postMessage(renewal);
    adopt(renewal);
  } catch {
    renewIn(retryDelay);
  }
}

// A duplicated tab starts with a copy of this session, and must follow its rotating tokens.
const otherTabs = new BroadcastChannel(storageKey);
otherTabs.addEventListener("message", (event) => adopt(event.data));

/** @param {{spent: string, next: Session | null, lifetime: number}} renewal */
function adopt({ spent, next, lifetime }) {
  if (session?.refreshToken !== spent) return;
  if (next) keep(next, lifetime);
  else forget();
}

/**
 * @param {string} query
 * @param {Operation["variables"]} variables
 * @returns {Promise<{session: Session | null, userErrors: {message: string}[], lifetime: number}>}
 */
async function askForSession(query, variables) {
  const { answer } = dataOf(await post({ query, variables }));
  return { ...answer, lifetime: Date.parse(answer.session?.expiresAt) - serverTime() };
}

/**
 * @param {Session} next
 * @param {number} lifetime in milliseconds
 */
function keep(next, lifetime) {
  session = next;
  sessionStorage.setItem(storageKey, JSON.stringify(next));
  localStorage.setItem(deviceKey(next.user.nickname), next.deviceToken);
  // A tab that only listens uses its token too seldom to keep it alive.
  renewIn(Math.min(Math.max(lifetime / 2, soonestRenewal), latestRenewal));
  events.dispatchEvent(new Event("change"));
}

function forget() {
  session = null;
  sessionStorage.removeItem(storageKey);
  clearTimeout(timer);
  events.dispatchEvent(new Event("end"));
}

/** @param {number} delay */
function renewIn(delay) {
  clearTimeout(timer);
  timer = window.setTimeout(renew, delay);
}

/**
 * Device tokens outlive sessions and are shared by all tabs, one for each nickname.
 * @param {string} nickname
 */
function deviceKey(nickname) {
  return `pethome.device.${nickname.normalize("NFKC").trim().toLowerCase()}`;
}
