package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/pet-home/pethome/bench/dataset"
	"github.com/pet-home/pethome/bench/load"
)

const (
	// repeats is how often an operation is sent for one median.
	repeats = 300

	fewUsers, manyUsers = dataset.Customers + 1, 1_000_000
	fewWords, manyWords = 10, 50_000
	wordsPerRequest     = 10_000
	postLength          = 500
)

// recordGrowth reports what an operation takes with few of something and with many.
func (p *petHome) recordGrowth(operation, things string, sizes [2]int, took [2]time.Duration) {
	for i, size := range sizes {
		p.record(fmt.Sprintf("%s with %s %s, median ms", operation, thousands(size), things), target{}, milliseconds(took[i]))
	}
	p.record(operation+", ratio", aboutOne, float64(took[1])/float64(took[0]))
}

func (p *petHome) median(ctx context.Context, q load.Query) (time.Duration, error) {
	defer p.timing(ctx, p.host)()
	return p.endpoint().Median(ctx, slices.Repeat([]load.Query{q}, repeats))
}

func timeWordFilter(ctx context.Context, p *petHome) (err error) {
	sizes, words := [2]int{fewWords, manyWords}, times(manyWords, dataset.SensitiveWord)
	var took [2]time.Duration
	for i, size := range sizes {
		if err := p.listWords(ctx, words[:size]); err != nil {
			return err
		}
		if took[i], err = p.median(ctx, p.post(0, dataset.Prose(postLength))); err != nil {
			return err
		}
	}
	p.recordGrowth("`postCreate`", "words", sizes, took)
	return nil
}

// listWords returns once these are the whole list, and the last of them is refused in a post.
func (p *petHome) listWords(ctx context.Context, words []string) error {
	var steps []load.Query
	for chunk := range slices.Chunk(words, wordsPerRequest) {
		steps = append(steps, mutation(p.adminToken, `($words: [String!]!)`, `sensitiveWordsAdd(words: $words)`, ``, object{"words": chunk}))
	}
	listed := load.Query{Document: `{ sensitiveWords { totalCount } }`, Token: p.adminToken, Want: counts{fmt.Sprintf(`"totalCount":%d}`, len(words)): 1}}
	refused := p.post(0, dataset.Prose(postLength)+words[len(words)-1])
	refused.Want = counts{`"code":"SENSITIVE_CONTENT"`: 1}
	for _, q := range append(steps, listed, refused) {
		if _, err := p.endpoint().Call(ctx, q, nil); err != nil {
			return err
		}
	}
	return nil
}

func timeAudience(ctx context.Context, p *petHome) (err error) {
	sizes := [2]int{fewUsers, max(p.scaled(manyUsers), fewUsers)}
	var sending, counting [2]time.Duration
	for i, size := range sizes {
		if more := size - fewUsers; more > 0 {
			if err := p.bulk(ctx, "users", more, p.db.users(more)); err != nil {
				return err
			}
		}
		// The readers have as much unread at either size. Each asks once, since a count is kept.
		for _, token := range p.tokens {
			if _, err := p.mutate(ctx, token, ``, `notificationsMarkAllRead`, ``, nil); err != nil {
				return err
			}
		}
		if sending[i], err = p.median(ctx, p.announcement(noticeTitle(i))); err != nil {
			return err
		}
		if counting[i], err = p.endpoint().Median(ctx, times(len(p.tokens), func(reader int) load.Query { return p.unread(reader, repeats) })); err != nil {
			return err
		}
	}
	p.recordGrowth("`announcementSend`", "users", sizes, sending)
	p.recordGrowth("`unreadNotifications`", "users", sizes, counting)
	return nil
}
