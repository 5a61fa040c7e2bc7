package catalog

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/internal/platform/db"
)

// One statement, because a flash purchase moves a unit from its sale to an order without the product's lock.
const promisedUnits = `
	SELECT COALESCE(f.variant_id, l.item_id) AS id, l.sku, l.quantity - l.returned AS units
	FROM orders AS o
	JOIN order_lines AS l ON l.order_id = o.id
	LEFT JOIN flash_sales AS f ON l.kind = 'FLASH' AND f.id = l.item_id
	WHERE o.store_id = ? AND o.status IN ('UNPAID', 'PAID') AND l.kind IN ('GOODS', 'FLASH')
		AND (o.status = 'UNPAID' OR o.fulfilment <> 'PICKUP' OR o.due_at IS NOT NULL)
	UNION ALL
	SELECT variant_id, NULL, remaining FROM flash_sales WHERE store_id = ? AND remaining > 0`

// Promised counts, by SKU, the units that are on a store's shelves but cannot be ordered: held by unpaid
// orders, set aside for flash sales, or paid for and not yet shipped or handed over. Those of a deleted
// variant count under the SKU that they were ordered by, which another may have taken since.
// A paid pickup without a deadline is from before hand-overs were recorded, and counts as gone.
func Promised(ctx context.Context, client *ent.Client, storeID int64) (map[string]int, error) {
	var rows []struct {
		Sku   string
		Units int
	}
	err := db.Scan(ctx, client, &rows, "SELECT COALESCE(v.sku, p.sku, '') AS sku, SUM(p.units) AS units FROM ("+promisedUnits+") AS p "+
		"JOIN variants AS v ON v.id = p.id GROUP BY 1", storeID, storeID)
	promised := make(map[string]int, len(rows))
	for _, row := range rows {
		promised[row.Sku] = row.Units
	}
	return promised, err
}
