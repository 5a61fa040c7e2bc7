let lead = 0;

/** The server's time, since a countdown must be right on a device whose clock is not. */
export const now = () => Date.now() + lead;

export const fetchAndSetClock: typeof fetch = async (input, init) => {
  const response = await fetch(input, init);
  const measured = Date.parse(response.headers.get("Date") ?? "") + 500 - Date.now();
  // The header has whole seconds, so a small difference is only noise.
  if (Math.abs(measured - lead) > 2000) lead = measured;
  return response;
};
