import "@mantine/core/styles.css";
import "@mantine/notifications/styles.css";
import "./styles.css";
import { MantineProvider } from "@mantine/core";
import { Notifications } from "@mantine/notifications";
import { setNonce } from "get-nonce";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { BrowserRouter } from "react-router";
import { Provider } from "urql";
import { client } from "./api/client";
import { locale } from "./lib/i18n";
import { AppRoutes } from "./routes";
import { theme, variables } from "./theme";

// The policy admits only style elements that carry this page's nonce.
const nonce = document.querySelector<HTMLElement>("meta[name=style-nonce]")?.nonce ?? "";
setNonce(nonce);
document.documentElement.lang = locale;

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <MantineProvider
      theme={theme}
      cssVariablesResolver={variables}
      forceColorScheme="light"
      getStyleNonce={() => nonce}
    >
      <Notifications position="top-center" />
      <Provider value={client}>
        <BrowserRouter>
          <AppRoutes />
        </BrowserRouter>
      </Provider>
    </MantineProvider>
  </StrictMode>,
);
