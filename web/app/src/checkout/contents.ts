import { graphql } from "../api/graphql";
import { t } from "../lib/i18n";

export const Contents = graphql(`
  query Cart {
    viewer {
      cart {
        groups {
          subtotal
          store {
            id
            name
            address
            delivers
          }
          items {
            variantId
            petId
            name
            quantity
            availability
            unitPrice
            variant {
              name
            }
            product {
              cover {
                thumbnailUrl
              }
            }
            pet {
              cover {
                thumbnailUrl
              }
            }
          }
        }
      }
      addresses {
        id
        name
        region
        detail
      }
    }
  }
`);

export const warnings = {
  AVAILABLE: null,
  TOO_FEW: t("库存不足", "Too few in stock"),
  SOLD_OUT: t("售罄", "Sold out"),
  GONE: t("已下架", "No longer offered"),
};
