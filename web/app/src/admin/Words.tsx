import { graphql, More, Refusals } from "../api/graphql";
import { mutate } from "../api/mutate";
import { t } from "../lib/i18n";
import { DeleteDialog, Dialog } from "../ui/Dialog";
import { LongField } from "../ui/fields";
import { SearchFilter, useFilter } from "../ui/filters";
import { Row, Section } from "../ui/layout";
import { Paged } from "../ui/Paged";

const List = graphql(
  `
    query Words($search: String, $after: String) {
      sensitiveWords(search: $search, after: $after) {
        nodes {
          id
          text
        }
        pageInfo {
          ...More
        }
      }
    }
  `,
  [More],
);
const Add = graphql(
  `
    mutation WordsAdd($words: [String!]!) {
      sensitiveWordsAdd(words: $words) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const Remove = graphql(
  `
    mutation WordsRemove($words: [String!]!) {
      sensitiveWordsRemove(words: $words) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);

export function Words() {
  const [search] = useFilter("search");
  return (
    <Section
      title={t("敏感词", "Sensitive words")}
      actions={
        <Dialog
          label={t("添加", "Add words")}
          size="xs"
          action={({ text }) =>
            mutate(Add, {
              words: text("words")
                .split("\n")
                .filter((word) => word.trim()),
            })
          }
        >
          <LongField name="words" label={t("每行一个", "One on each line")} required />
        </Dialog>
      }
    >
      <SearchFilter label={t("搜索敏感词", "Search words")} />
      <Paged
        query={List}
        variables={{ search }}
        select={(data) => data.sensitiveWords}
        empty={t("没有找到敏感词。", "No words were found.")}
      >
        {({ text }) => <Row title={text} right={<DeleteDialog action={() => mutate(Remove, { words: [text] })} />} />}
      </Paged>
    </Section>
  );
}
