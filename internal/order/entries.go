package order

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
)

// distinct numbers the values of a column, so that a search tests each value once and not once for each order.
type distinct[V comparable] struct {
	values   []V
	numberOf map[V]uint32
}

func (d *distinct[V]) number(value V) uint32 {
	number, known := d.numberOf[value]
	if !known {
		if d.numberOf == nil {
			d.numberOf = map[V]uint32{}
		}
		number = uint32(len(d.values))
		d.values, d.numberOf[value] = append(d.values, value), number
	}
	return number
}

// among says, by number, which values are wanted.
func (d *distinct[V]) among(wanted []V) []bool {
	marks := make([]bool, len(d.values))
	for _, value := range wanted {
		if number, known := d.numberOf[value]; known {
			marks[number] = true
		}
	}
	return marks
}

// stage is how far an order has got, and by which way.
type stage struct {
	status     order.Status
	fulfilment stored.Fulfilment
}

// entry is an order in 32 bytes, with no pointers for the garbage collector to follow.
type entry struct {
	id                       int64
	store, buyer, day, stage uint32
	// Its lines' names are lineNames[firstLine:endLine].
	firstLine, endLine uint32
}

// entries are all the orders, by ascending id.
type entries struct {
	list      []entry
	lineNames []uint32

	stores, buyers distinct[int64]
	days           distinct[clock.Date]
	stages         distinct[stage]
	names          distinct[string]
}

func (all *entries) place(id int64) (at int, known bool) {
	if len(all.list) == 0 || all.list[len(all.list)-1].id < id {
		return len(all.list), false
	}
	return slices.BinarySearchFunc(all.list, id, func(e entry, id int64) int { return cmp.Compare(e.id, id) })
}

func (all *entries) lacks(id int64) bool {
	_, known := all.place(id)
	return !known
}

// put adds orders with their lines' names, or moves on those that it has: nothing else about an order changes.
func (all *entries) put(rows []*ent.Order, names map[int64][]string) {
	for _, row := range rows {
		at, known := all.place(row.ID)
		if !known {
			first := len(all.lineNames)
			for _, name := range names[row.ID] {
				all.lineNames = append(all.lineNames, all.names.number(name))
			}
			// Ids follow commit order closely, so few entries have to make way.
			all.list = slices.Insert(all.list, at, entry{
				id: row.ID, store: all.stores.number(row.StoreID), buyer: all.buyers.number(row.BuyerID), day: all.days.number(row.PlacedOn),
				firstLine: uint32(first), endLine: uint32(len(all.lineNames)),
			})
		}
		all.list[at].stage = all.stages.number(stage{row.Status, row.Fulfilment})
	}
}

func fits[V comparable](value V, wanted *V) bool { return wanted == nil || value == *wanted }

// match returns ids, newest first. The buyers are those who have the nickname, if the criteria name one.
func (all *entries) match(c criteria, buyerIDs []int64) []int64 {
	stores := db.Map(all.stores.values, func(id int64) bool {
		return fits(id, c.StoreID) && (c.readable == nil || slices.Contains(c.readable, id))
	})
	days := db.Map(all.days.values, func(day clock.Date) bool { return (c.From == nil || *c.From <= day) && (c.To == nil || day <= *c.To) })
	stages := db.Map(all.stages.values, func(s stage) bool { return fits(s.status, c.Status) && fits(s.fulfilment, c.Fulfilment) })
	var buyers, names []bool
	if c.nickname != "" {
		buyers = all.buyers.among(buyerIDs)
	}
	if c.itemName != "" {
		names = db.Map(all.names.values, func(name string) bool { return strings.Contains(name, c.itemName) })
	}
	named := func(number uint32) bool { return names[number] }

	// Counting first saves growing a list of up to a million ids.
	matched, count := make([]bool, len(all.list)), 0
	for at := range all.list {
		e := &all.list[at]
		if stores[e.store] && days[e.day] && stages[e.stage] && (c.nickname == "" || buyers[e.buyer]) &&
			(c.itemName == "" || slices.ContainsFunc(all.lineNames[e.firstLine:e.endLine], named)) {
			matched[at] = true
			count++
		}
	}
	ids := make([]int64, 0, count)
	for at, matches := range slices.Backward(matched) {
		if matches {
			ids = append(ids, all.list[at].id)
		}
	}
	return ids
}
