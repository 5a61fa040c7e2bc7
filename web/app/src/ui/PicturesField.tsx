import { CloseButton, Group, Input } from "@mantine/core";
import { useState } from "react";
import { graphql, Refusals, type ResultOf } from "../api/graphql";
import { mutate } from "../api/mutate";
import { t } from "../lib/i18n";
import { useFieldError } from "./Form";
import { Photo, Picture } from "./pictures";
import { UploadButton } from "./UploadButton";

const Upload = graphql(
  `
    mutation Upload($file: Upload!) {
      pictureUpload(file: $file) {
        image {
          ...Photo
        }
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Photo, Refusals],
);

/** Uploads pictures as they are chosen, and gives the form their `pictureIds`. */
export function PicturesField({ initial = [] }: { initial?: ResultOf<typeof Photo>[] }) {
  const [pictures, setPictures] = useState(initial);
  async function add(file: File) {
    const { image } = await mutate(Upload, { file });
    if (image) setPictures((all) => [...all.filter(({ id }) => id !== image.id), image]);
  }
  return (
    <Input.Wrapper error={useFieldError("pictureIds")} data-field="pictureIds">
      <Group gap="xs">
        {pictures.map((picture) => (
          <Group key={picture.id} gap={0} align="start">
            <input type="hidden" name="pictureIds" value={picture.id} />
            <Picture src={picture.thumbnailUrl} size={64} />
            <CloseButton
              size="sm"
              aria-label={t("移除图片", "Remove the picture")}
              onClick={() => setPictures(pictures.filter((other) => other !== picture))}
            />
          </Group>
        ))}
        <UploadButton label={t("添加图片", "Add a picture")} action={add} />
      </Group>
    </Input.Wrapper>
  );
}
