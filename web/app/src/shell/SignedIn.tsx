import { Navigate, Outlet, useLocation, useNavigate } from "react-router";
import { userId } from "../api/session";

export function useSignInPath() {
  const { pathname, search } = useLocation();
  return `/sign-in?next=${encodeURIComponent(pathname + search)}`;
}

/** Guards the routes within it. */
export function SignedIn() {
  const signIn = useSignInPath();
  return userId ? <Outlet /> : <Navigate to={signIn} replace />;
}

/** Wraps an action on a public page, so that a visitor is sent to sign in instead. */
export function useSignedIn() {
  const navigate = useNavigate();
  const signIn = useSignInPath();
  return <Args extends unknown[]>(action: (...args: Args) => Promise<unknown>) =>
    userId ? action : async () => navigate(signIn);
}
