package appointment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/platform/money"
)

// Tiers are the fees for cancelling, the furthest from the start first.
type Tiers []stored.Tier

// UnmarshalText reads the setting, such as 192h=5,48h=10,24h=20. The word none makes cancelling free.
func (t *Tiers) UnmarshalText(text []byte) error {
	if *t = nil; string(text) == "none" {
		return nil
	}
	for part := range strings.SplitSeq(string(text), ",") {
		left, share, _ := strings.Cut(part, "=")
		within, timeErr := time.ParseDuration(strings.TrimSpace(left))
		percent, shareErr := strconv.Atoi(strings.TrimSuffix(strings.TrimSpace(share), "%"))
		if timeErr != nil || shareErr != nil || within <= 0 || percent < 0 || percent > 100 {
			return fmt.Errorf("%q is not a time and a percentage, such as 48h=10", part)
		}
		*t = append(*t, stored.Tier{Within: within, Percent: percent})
	}
	slices.SortFunc(*t, func(a, b stored.Tier) int { return cmp.Compare(b.Within, a.Within) })
	for i, tier := range (*t)[1:] {
		if earlier := (*t)[i]; tier.Within == earlier.Within || tier.Percent < earlier.Percent {
			return errors.New("each tier needs a time of its own, and a later one cannot cost less")
		}
	}
	return nil
}

const (
	leastFee = 2 * money.Yuan
	feeStep  = money.Yuan / 2
)

// fee is a share of the price to the nearest half yuan, as the railways round it.
func fee(price money.Fen, percent int) money.Fen {
	if percent == 0 {
		return 0
	}
	const step = 100 * feeStep
	return min(max((price.Times(percent)+step/2)/step*feeStep, leastFee), price)
}

// atOnce dates a change to terms so that it already holds on a server whose clock is behind.
func atOnce(now time.Time) time.Time { return now.Add(-time.Minute) }

// terms turn the tiers into moments, with no rate below the least. A tier starts just inside its time.
func (t Tiers) terms(price money.Fen, start, now time.Time, leastPercent int) *stored.Terms {
	terms := &stored.Terms{Fees: []stored.Fee{}, Until: start}
	add := func(from time.Time, percent int) {
		if !from.After(now) {
			terms.Fees = terms.Fees[:0] // what came before is over
		}
		terms.Fees = append(terms.Fees, stored.Fee{From: from, Percent: percent, Amount: fee(price, percent)})
	}
	if leastPercent > 0 {
		add(atOnce(now), leastPercent)
	}
	for _, tier := range t {
		if tier.Percent > leastPercent {
			add(start.Add(time.Millisecond-tier.Within), tier.Percent)
		}
	}
	return terms
}
