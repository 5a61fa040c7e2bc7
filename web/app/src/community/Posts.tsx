import { graphql, More, Refusals } from "../api/graphql";
import { mutate } from "../api/mutate";
import { userId } from "../api/session";
import { t } from "../lib/i18n";
import { Dialog } from "../ui/Dialog";
import { LongField } from "../ui/fields";
import { SearchFilter, useFilter } from "../ui/filters";
import { Page } from "../ui/layout";
import { Paged } from "../ui/Paged";
import { PicturesField } from "../ui/PicturesField";
import { PostCard, PostDetails } from "./PostCard";

const List = graphql(
  `
    query Posts($search: String, $after: String) {
      posts(search: $search, after: $after) {
        nodes {
          ...PostDetails
        }
        pageInfo {
          ...More
        }
      }
    }
  `,
  [PostDetails, More],
);
const Create = graphql(
  `
    mutation PostCreate($input: PostCreateInput!) {
      postCreate(input: $input) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);

export default function Posts() {
  const [search] = useFilter("search");
  return (
    <Page
      title={t("社区", "Community")}
      narrow
      actions={
        userId && (
          <Dialog
            label={t("发帖", "New post")}
            variant="filled"
            action={({ text, list }, idempotencyKey) =>
              mutate(Create, { input: { text: text("text"), pictureIds: list("pictureIds"), idempotencyKey } })
            }
          >
            <LongField name="text" label={t("分享点什么", "What would you like to share?")} />
            <PicturesField />
          </Dialog>
        )
      }
    >
      <SearchFilter label={t("搜索帖子", "Search posts")} />
      <Paged
        query={List}
        variables={{ search }}
        select={(data) => data.posts}
        empty={t("没有找到帖子。", "No posts were found.")}
      >
        {(post) => <PostCard post={post} />}
      </Paged>
    </Page>
  );
}
