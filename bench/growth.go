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
func (p *petHome) recordGrowth(name, operation, things string, sizes [2]int, took [2]time.Duration) {
	for i, size := range sizes {
		p.record(name, fmt.Sprintf("%s with %s %s, median ms", operation, thousands(size), things), "", milliseconds(took[i]))
	}
	p.record(name, operation+", ratio", "about 1", float64(took[1])/float64(took[0]))
}

func (p *petHome) median(ctx context.Context, q load.Query) (time.Duration, error) {
	defer oneThread()()
	return p.endpoint().Median(ctx, q, repeats)
}

func timeWordFilter(ctx context.Context, p *petHome, name string) (err error) {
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
	p.recordGrowth(name, "`postCreate`", "words", sizes, took)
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

func timeAudience(ctx context.Context, p *petHome, name string) (err error) {
	if p.db == nil {
		return nil
	}
	sizes := [2]int{fewUsers, manyUsers}
	var sending, counting [2]time.Duration
	for i, size := range sizes {
		if err := p.growUsers(ctx, size); err != nil {
			return fmt.Errorf("add users: %w", err)
		}
		// The reader has as much unread at either size.
		if _, err := p.mutate(ctx, p.tokens[0], ``, `notificationsMarkAllRead`, ``, nil); err != nil {
			return err
		}
		if sending[i], err = p.median(ctx, p.announcement(noticeTitle(i))); err != nil {
			return err
		}
		if counting[i], err = p.median(ctx, p.unread(0, repeats)); err != nil {
			return err
		}
	}
	p.recordGrowth(name, "`announcementSend`", "users", sizes, sending)
	p.recordGrowth(name, "`unreadNotifications`", "users", sizes, counting)
	return nil
}

// growUsers writes rows by SQL, since hashing a million passwords takes hours. Their ids count from 1,
// which makes them older than any announcement, and so part of its audience.
func (p *petHome) growUsers(ctx context.Context, total int) error {
	const (
		users = `INSERT INTO users (id, nickname, folded_nickname, password_hash, created_at)
WITH RECURSIVE thousand (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM thousand WHERE n < 999)
SELECT id, CONCAT('reader', LPAD(id, 7, '0')), CONCAT('reader', LPAD(id, 7, '0')), '', UTC_TIMESTAMP()
FROM (SELECT 1000 * high.n + low.n + 1 AS id FROM thousand high, thousand low) ids WHERE id <= ? ORDER BY id`
		inboxes = `INSERT INTO inboxes (id, language) SELECT id, 'ZH' FROM users WHERE id <= ? ORDER BY id`
	)
	for _, statement := range []string{users, inboxes} {
		if _, err := p.db.ExecContext(ctx, statement, total-fewUsers); err != nil {
			return err
		}
	}
	var found int
	if err := p.db.value(ctx, `SELECT COUNT(*) FROM inboxes`, &found); err != nil || found == total {
		return err
	}
	return fmt.Errorf("there are %d inboxes, not %d", found, total)
}
