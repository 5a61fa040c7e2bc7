package main

import (
	"context"
	"fmt"

	"github.com/pet-home/pethome/bench/load"
)

const (
	messageFields      = `id seq text sender { id nickname } createdAt`
	notificationFields = `id cursor kind title body read createdAt`
	noticeBody         = "Every store closes at six tonight, and opens again at nine."
)

type conversation struct {
	ID      string
	LastSeq int
}

func noticeTitle(number int) string { return fmt.Sprint("Notice ", number) }

func (p *petHome) startChat(ctx context.Context, customer, other int) (conversation, error) {
	started, err := p.mutate(ctx, p.tokens[customer], `($id: ID)`, `conversationStart(userId: $id)`, `conversation { id lastSeq }`,
		object{"id": p.userIDs[other]})
	return started.Conversation, err
}

// startChats opens, or finds, the first n of the chats.
func (p *petHome) startChats(ctx context.Context, n int) ([]conversation, error) {
	all := make([]conversation, n)
	return all, inParallel(ctx, n, func(ctx context.Context, i int) (err error) {
		all[i], err = p.startChat(ctx, i, i+chats)
		return err
	})
}

func (p *petHome) message(customer int, in conversation, text string) load.Query {
	q := mutation(p.tokens[customer], `($id: ID!, $text: String!, $key: String)`,
		`messageSend(conversationId: $id, text: $text, idempotencyKey: $key)`, `message { id seq text }`,
		object{"id": in.ID, "text": text, "key": load.Fresh})
	q.Want[text] = 1
	return q
}

func (p *petHome) post(customer int, text string) load.Query {
	q := mutation(p.tokens[customer], `($input: PostCreateInput!)`, `postCreate(input: $input)`, `post { id text }`,
		object{"input": object{"text": text, "idempotencyKey": load.Fresh}})
	q.Want[text] = 1
	return q
}

// announcement goes to everyone.
func (p *petHome) announcement(title string) load.Query {
	return mutation(p.adminToken, `($input: AnnouncementInput!)`, `announcementSend(input: $input)`, ``,
		object{"input": object{"title": title, "body": noticeBody, "idempotencyKey": load.Fresh}})
}

func (p *petHome) unread(customer, want int) load.Query {
	return load.Query{
		Document: `{ viewer { unreadNotifications } }`,
		Nonce:    load.Fresh,
		Token:    p.tokens[customer],
		Want:     counts{fmt.Sprintf(`"unreadNotifications":%d}`, want): 1},
	}
}
