import { graphql } from "../api/graphql";
import { userId } from "../api/session";
import { StartChat } from "../chat/StartChat";
import { useRouteId } from "../lib/area";
import { t } from "../lib/i18n";
import { Page } from "../ui/layout";
import { NotFound, Query } from "../ui/states";
import { Comments } from "./Comments";
import { PostCard, PostDetails } from "./PostCard";

const Details = graphql(
  `
    query Post($id: ID!) {
      post(id: $id) {
        ...PostDetails
      }
    }
  `,
  [PostDetails],
);

export default function Post() {
  return (
    <Query query={Details} variables={{ id: useRouteId() }}>
      {({ post }) =>
        !post ? (
          <NotFound />
        ) : (
          <Page title={t("帖子", "Post")} narrow>
            <PostCard post={post} aside={post.author.id !== userId && <StartChat userId={post.author.id} />} />
            <Comments postId={post.id} />
          </Page>
        )
      }
    </Query>
  );
}
