package search

import (
	"iter"
	"math"
	"slices"
	"strings"
)

const anyOwner = math.MinInt64

// gram is one character, or two that follow each other.
type gram [2]rune

// corpus only appends: a record that changes gets a new slot, and its old one is blanked.
type corpus struct {
	docs   []Document
	slotOf map[int64]int32
	// grams lists the slots that hold each. It is nil until something is searched for.
	grams map[gram][]int32
}

func newCorpus() *corpus { return &corpus{slotOf: map[int64]int32{}} }

func gramsOf(text string) iter.Seq[gram] {
	return func(yield func(gram) bool) {
		var previous rune
		for _, r := range text {
			if !yield(gram{r}) || previous != 0 && !yield(gram{previous, r}) {
				return
			}
			previous = r
		}
	}
}

func (c *corpus) put(doc Document) {
	if slot, known := c.slotOf[doc.ID]; known && c.docs[slot] == doc {
		return
	}
	c.remove(doc.ID)
	c.slotOf[doc.ID], c.docs = int32(len(c.docs)), append(c.docs, doc)
	if c.grams != nil {
		c.post(c.slotOf[doc.ID])
	}
}

func (c *corpus) post(slot int32) {
	for g := range gramsOf(c.docs[slot].Text) {
		if slots := c.grams[g]; len(slots) == 0 || slots[len(slots)-1] != slot {
			c.grams[g] = append(slots, slot)
		}
	}
}

func (c *corpus) indexGrams() {
	if c.grams == nil {
		c.grams = map[gram][]int32{}
		for slot := range c.docs {
			c.post(int32(slot))
		}
	}
}

func (c *corpus) remove(id int64) {
	if slot, known := c.slotOf[id]; known {
		c.docs[slot] = Document{}
		delete(c.slotOf, id)
	}
}

// compacted starts again once half of the slots are blank.
func (c *corpus) compacted() *corpus {
	if len(c.docs) <= 2*len(c.slotOf) {
		return c
	}
	fresh := newCorpus()
	for _, doc := range c.docs {
		if doc.ID != 0 {
			fresh.put(doc)
		}
	}
	if c.grams != nil {
		fresh.indexGrams()
	}
	return fresh
}

// find reads only the records that hold the term's rarest gram.
func (c *corpus) find(term string, owner int64) (ids []int64) {
	try := func(doc Document) {
		if doc.ID != 0 && (owner == anyOwner || doc.Owner == owner) && strings.Contains(doc.Text, term) {
			ids = append(ids, doc.ID)
		}
	}
	if term == "" {
		for _, doc := range c.docs {
			try(doc)
		}
	} else {
		rarest := slices.MinFunc(slices.Collect(gramsOf(term)), func(a, b gram) int { return len(c.grams[a]) - len(c.grams[b]) })
		for _, slot := range c.grams[rarest] {
			try(c.docs[slot])
		}
	}
	slices.Sort(ids)
	slices.Reverse(ids)
	return ids
}
