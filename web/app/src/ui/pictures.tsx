import { Avatar, Group } from "@mantine/core";
import { PawPrint } from "lucide-react";
import { graphql, type ResultOf } from "../api/graphql";
import { t } from "../lib/i18n";

export const Photo = graphql(`
  fragment Photo on Image {
    id
    url
    thumbnailUrl
  }
`);
export const Person = graphql(`
  fragment Person on User {
    id
    nickname
    avatar {
      thumbnailUrl
    }
  }
`);

export function Picture({ src, size = "100%" }: { src?: string; size?: number | string }) {
  if (!src)
    return (
      <div className="picture" style={{ width: size }}>
        <PawPrint />
      </div>
    );
  return <img className="picture" style={{ width: size }} src={src} alt="" loading="lazy" />;
}

/** Thumbnails that open their pictures. */
export const Gallery = ({ pictures }: { pictures: ResultOf<typeof Photo>[] }) =>
  pictures.length > 0 && (
    <Group gap="xs">
      {pictures.map(({ id, url, thumbnailUrl }) => (
        <a key={id} href={url} target="_blank" rel="noreferrer" aria-label={t("查看大图", "Open the picture")}>
          <Picture src={thumbnailUrl} size={100} />
        </a>
      ))}
    </Group>
  );

export const Face = ({ user, size }: { user: ResultOf<typeof Person>; size?: number }) => (
  <Avatar src={user.avatar?.thumbnailUrl} name={user.nickname} color="initials" size={size} aria-hidden />
);
