import { useLocation, useParams } from "react-router";

/** Returns "", "/store/ID" or "/admin", so that a shared page links within the area that shows it. */
export const useArea = () => /^\/(store\/[^/]+|admin)/.exec(useLocation().pathname)?.[0] ?? "";

/** Returns the route's `:id`. */
export const useRouteId = () => useParams().id ?? "";
