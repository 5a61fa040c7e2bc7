import { Button, type ButtonProps, Group, Paper, Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { t } from "../lib/i18n";

type Titled = { title: string; actions?: ReactNode; children?: ReactNode };

export const Page = ({ title, actions, narrow, children }: Titled & { narrow?: boolean }) => (
  <Stack maw={narrow ? "44rem" : undefined} mx="auto">
    <title>{`${title} · ${t("宠物之家", "Pet Home")}`}</title>
    <Group justify="space-between" gap="xs">
      <Title>{title}</Title>
      {actions && <Group gap="xs">{actions}</Group>}
    </Group>
    {children}
  </Stack>
);

export const Section = ({ title, actions, children }: Titled) => (
  <Paper component="section" aria-label={title}>
    <Stack gap="sm">
      <Group justify="space-between" gap="xs">
        <Title order={2}>{title}</Title>
        {actions}
      </Group>
      {children}
    </Stack>
  </Paper>
);

type RowProps = { title: ReactNode; detail?: ReactNode; left?: ReactNode; right?: ReactNode };

/** A title over its detail, between a picture and a figure. */
export const Row = ({ title, detail, left, right }: RowProps) => (
  <Group wrap="nowrap" gap="sm">
    {left}
    <div className="grow">
      <Text fw={500} component="div">
        {title}
      </Text>
      <Text size="sm" c="dimmed" component="div">
        {detail}
      </Text>
    </div>
    {right && (
      <Stack gap={4} align="end" flex="none">
        {right}
      </Stack>
    )}
  </Group>
);

export const LinkCard = ({ to, ...row }: RowProps & { to: string }) => (
  <Paper component={Link} to={to}>
    <Row {...row} />
  </Paper>
);

export const Card = ({ children }: { children: ReactNode }) => (
  <Paper component="article">
    <Stack gap="sm">{children}</Stack>
  </Paper>
);

export const Fact = ({ label, children }: { label: string; children: ReactNode }) => (
  <Group justify="space-between" wrap="nowrap" align="baseline">
    <Text size="sm" c="dimmed" flex="none">
      {label}
    </Text>
    <Text ta="right" component="div">
      {children}
    </Text>
  </Group>
);

export const Stat = ({ label, value }: { label: string; value: ReactNode }) => (
  <Paper>
    <Text size="sm" c="dimmed">
      {label}
    </Text>
    <Text fz="clamp(1rem, 4.4vw, 1.375rem)" fw={700}>
      {value}
    </Text>
  </Paper>
);

export const ButtonLink = (props: ButtonProps & { to: string }) => (
  <Button component={Link} variant="default" {...props} />
);
