import { Client, fetchExchange } from "urql";
import { locale } from "../lib/i18n";
import { now } from "./clock";
import { graphql, type ResultOf } from "./graphql";

export const Tokens = graphql(`
  fragment Tokens on Session {
    token
    refreshToken
    deviceToken
    expiresAt
    user {
      id
    }
  }
`);
const Refresh = graphql(
  `
    mutation Refresh($token: String!) {
      sessionRefresh(refreshToken: $token) {
        session {
          ...Tokens
        }
      }
    }
  `,
  [Tokens],
);
type Session = ResultOf<typeof Tokens>;

const stored = () => JSON.parse(localStorage.getItem("session") ?? "null") as Session | null;

/** Who is signed in. Changing that loads the page anew, so that nothing of one person's is left for the next. */
export const userId = stored()?.user.id;
addEventListener("storage", () => stored()?.user.id !== userId && location.reload());

export const deviceToken = () => localStorage.getItem("deviceToken");

export function startSession(session: Session, path: string) {
  localStorage.setItem("session", JSON.stringify(session));
  localStorage.setItem("deviceToken", session.deviceToken);
  location.replace(location.origin + path);
}

export function endSession() {
  localStorage.removeItem("session");
  location.reload();
}

/** The headers of a request, and the payload that opens a socket. */
export function credentials(): Record<string, string> {
  const session = stored();
  return { "Accept-Language": locale, ...(session && { Authorization: `Bearer ${session.token}` }) };
}

export function lapsesSoon() {
  const session = stored();
  return session !== null && Date.parse(session.expiresAt) - now() < 120_000;
}

const anonymous = new Client({ url: "/graphql", exchanges: [fetchExchange] });

/** Tabs may do this at once: the server gives each the same new pair. Only a refusal signs out, never an outage. */
export async function renewSession() {
  const old = stored();
  if (!old) return;
  const { data } = await anonymous.mutation(Refresh, { token: old.refreshToken });
  if (!data || stored()?.refreshToken !== old.refreshToken) return;
  if (data.sessionRefresh.session) localStorage.setItem("session", JSON.stringify(data.sessionRefresh.session));
  else endSession();
}

// Receiving events does not count as using a token, so a page that only listens must renew it.
setInterval(() => lapsesSoon() && renewSession(), 60_000);
