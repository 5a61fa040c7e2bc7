type Coded = { extensions?: Record<string, unknown> };

/** Tells trouble that passes by itself from an answer. */
export const isPassing = (errors: readonly Coded[]) =>
  errors.some(({ extensions }) => extensions?.code === "INTERNAL" || extensions?.code === "RATE_LIMITED");
