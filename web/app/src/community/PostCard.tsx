import { Button, Group, Text } from "@mantine/core";
import { Heart, MessageCircle } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { graphql, Refusals, type ResultOf } from "../api/graphql";
import { mutate } from "../api/mutate";
import { dateTime } from "../lib/format";
import { t } from "../lib/i18n";
import { useSignedIn } from "../shell/SignedIn";
import { Action } from "../ui/Action";
import { Card, Row } from "../ui/layout";
import { Face, Gallery, Person, Photo } from "../ui/pictures";
import { DeleteOrReport } from "./DeleteOrReport";

export const PostDetails = graphql(
  `
    fragment PostDetails on Post {
      id
      text
      likeCount
      commentCount
      isLiked
      canDelete
      createdAt
      author {
        ...Person
      }
      pictures {
        ...Photo
      }
    }
  `,
  [Person, Photo],
);
const Like = graphql(
  `
    mutation Like($id: ID!) {
      postLike(id: $id) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const Unlike = graphql(
  `
    mutation Unlike($id: ID!) {
      postUnlike(id: $id) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const Delete = graphql(
  `
    mutation PostDelete($id: ID!) {
      postDelete(id: $id) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);

export function PostCard({ post, aside }: { post: ResultOf<typeof PostDetails>; aside?: ReactNode }) {
  const signedIn = useSignedIn();
  const { id, isLiked, likeCount, commentCount } = post;
  return (
    <Card>
      <Row
        left={<Face user={post.author} />}
        title={post.author.nickname}
        detail={dateTime(post.createdAt)}
        right={aside}
      />
      <Text className="prose">{post.text}</Text>
      <Gallery pictures={post.pictures} />
      <Group gap={4}>
        <Action
          variant="subtle"
          size="xs"
          aria-label={t(`赞，${likeCount}`, `Like, ${likeCount}`)}
          aria-pressed={isLiked}
          leftSection={<Heart fill={isLiked ? "currentColor" : "none"} />}
          action={signedIn(async () => (isLiked ? mutate(Unlike, { id }) : mutate(Like, { id })))}
        >
          {likeCount}
        </Action>
        <Button
          component={Link}
          to={`/posts/${id}`}
          variant="subtle"
          size="xs"
          mr="auto"
          aria-label={t(`评论，${commentCount}`, `Comments, ${commentCount}`)}
          leftSection={<MessageCircle />}
        >
          {commentCount}
        </Button>
        <DeleteOrReport subject="POST" {...post} remove={() => mutate(Delete, { id })} />
      </Group>
    </Card>
  );
}
