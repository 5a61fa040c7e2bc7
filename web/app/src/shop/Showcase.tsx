import { Group, Paper, Stack, Title, UnstyledButton } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { t } from "../lib/i18n";
import { Picture } from "../ui/pictures";

type Props = { name: string; pictures: { url: string; thumbnailUrl: string }[]; children: ReactNode };

/** The page of one thing for sale: its pictures beside its details. */
export function Showcase({ name, pictures, children }: Props) {
  const [shown, show] = useState(0);
  return (
    <div className="cards">
      <title>{name}</title>
      <Stack gap="xs" className="showcase">
        <Picture src={pictures[shown]?.url} />
        {pictures.length > 1 && (
          <Group gap="xs">
            {pictures.map(({ thumbnailUrl }, i) => (
              <UnstyledButton key={i} aria-label={t(`图片 ${i + 1}`, `Picture ${i + 1}`)} onClick={() => show(i)}>
                <Picture src={thumbnailUrl} size={56} />
              </UnstyledButton>
            ))}
          </Group>
        )}
      </Stack>
      <Paper p="lg">
        <Stack gap="sm">
          <Title>{name}</Title>
          {children}
        </Stack>
      </Paper>
    </div>
  );
}
