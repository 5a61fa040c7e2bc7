// What the playground uses of the libraries that its script tags load.

declare const graphqlWs: typeof import("graphql-ws");
declare const GraphiQL: { GraphQL: typeof import("graphql") };
declare const React: { createElement(component: unknown, props: object): unknown };
declare const ReactDOM: { createRoot(container: Element): { render(element: unknown): void } };
