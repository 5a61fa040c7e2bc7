import { initGraphQLTada } from "gql.tada";
import type { introspection } from "./schema";

/** Parses an operation, and types it from schema.graphql. */
export const graphql = initGraphQLTada<{
  introspection: introspection;
  disableMasking: true;
  scalars: { ID: string; Money: string; DateTime: string; Date: string; Upload: File };
}>();

type Types = introspection["types"];
export type Enum<Name extends keyof Types> = Types[Name] extends { enumValues: infer Values } ? Values : never;
export type { ResultOf, VariablesOf } from "gql.tada";

export const Refusals = graphql(`
  fragment Refusals on UserError {
    code
    message
    field
  }
`);
export const More = graphql(`
  fragment More on PageInfo {
    hasNextPage
    endCursor
  }
`);
