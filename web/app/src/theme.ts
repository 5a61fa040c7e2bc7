import { createTheme, DEFAULT_THEME, type CSSVariablesResolver } from "@mantine/core";

export const theme = createTheme({
  primaryColor: "clay",
  colors: {
    clay: [
      "#fff3ea",
      "#fde3d1",
      "#f9c6a5",
      "#f4a675",
      "#ec8449",
      "#dc6429",
      "#c2491d",
      "#a63b16",
      "#873013",
      "#682510",
    ],
    gray: [
      "#faf6f1",
      "#f4eee6",
      "#ece4da",
      "#e3d9cd",
      "#d3c7b9",
      "#a3968a",
      "#75685d",
      "#554a41",
      "#3d342d",
      "#2b231e",
    ],
  },
  black: "#2b231e",
  defaultRadius: "md",
  respectReducedMotion: true,
  fontFamily: 'system-ui, "PingFang SC", "Microsoft YaHei", sans-serif',
  headings: { sizes: { h1: { fontSize: "1.5rem" }, h2: { fontSize: "1.125rem" } } },
  components: {
    Paper: { defaultProps: { radius: "lg", p: "md", withBorder: true } },
    ModalContent: { defaultProps: { p: 0 } },
    Badge: { defaultProps: { variant: "light", tt: "none" } },
  },
});

// Mantine's text on a tint is too pale to read.
const darkerText = Object.keys(DEFAULT_THEME.colors).map((name) => [
  `--mantine-color-${name}-light-color`,
  `var(--mantine-color-${name}-9)`,
]);

export const variables: CSSVariablesResolver = () => ({
  variables: { "--page": "#fdf8f2" },
  light: Object.fromEntries(darkerText),
  dark: {},
});
