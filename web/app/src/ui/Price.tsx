import { Text } from "@mantine/core";
import { money } from "../lib/format";

export const Price = ({ amount, large }: { amount: string; large?: boolean }) => (
  <Text span fw={700} c="clay" fz={large ? 26 : undefined}>
    {money(amount)}
  </Text>
);
