package main

import (
	"context"
	"fmt"

	"github.com/pet-home/pethome/bench/dataset"
	"github.com/pet-home/pethome/bench/load"
)

const (
	postPages = 20
	// longChats have a page of messages and half of another.
	longChats, longChatLength = 50, 30
	// Each customer starts this many conversations, and is the other person in as many.
	startedEach = 5
	notesEach   = 5
	shortText   = 80
)

// pages is the rate of queries that only Pet Home has. Its seed writes their records, and returns them.
func pages(seed func(context.Context, *petHome) ([]load.Query, error)) trial {
	return func(ctx context.Context, p *petHome) error {
		all, err := seed(ctx, p)
		if err != nil {
			return fmt.Errorf("seed: %w", err)
		}
		return p.timeTraffic(ctx, reads(func(*stage) []load.Query { return all }))
	}
}

func (p *petHome) dial(t traffic) load.Dial {
	return overHTTP(t)(&stage{shop: p, data: p.data, connections: p.plan.Connections})
}

func (p *petHome) timeTraffic(ctx context.Context, t traffic) error {
	return p.timeLoad(ctx, p.host, p.plan, p.dial(t))
}

func petLists(ctx context.Context, p *petHome) ([]load.Query, error) {
	err := p.sendAll(ctx, postPages*pageSize, func(i int) load.Query {
		return mutation(p.adminToken, `($input: PetCreateInput!)`, `petCreate(input: $input)`, ``, object{"input": object{
			"storeId": p.storeID, "name": fmt.Sprint("Doudou ", i), "species": "DOG", "price": "800.00", "pictureIds": []string{p.pictureID},
		}})
	})
	return times(postPages, func(page int) load.Query {
		return load.Query{
			Document: `query ($first: Int, $page: Int) {
  pets(filter: {species: DOG}, first: $first, page: $page) { nodes { id name breed price available cover { thumbnailUrl } } }
}`,
			Variables: object{"first": pageSize, "page": page + 1},
			Nonce:     load.Fresh,
			Want:      counts{`"name":"Doudou`: pageSize, `"available":true`: pageSize},
		}
	}), err
}

func postSearches(ctx context.Context, p *petHome) ([]load.Query, error) {
	topic := func(i int) string { return fmt.Sprintf("话题%02d", i%postPages) }
	err := p.sendAll(ctx, postPages*pageSize, func(i int) load.Query { return p.post(i%dataset.Customers, dataset.Prose(shortText)+topic(i)) })
	return times(postPages, func(i int) load.Query {
		return load.Query{
			Document:  `query ($term: String) { posts(search: $term) { nodes { id text author { id nickname } likeCount createdAt } } }`,
			Variables: object{"term": topic(i)},
			Nonce:     load.Fresh,
			Want:      counts{topic(i): pageSize},
		}
	}), err
}

func postLists(ctx context.Context, p *petHome) ([]load.Query, error) {
	text := dataset.Prose(shortText)
	err := p.sendAll(ctx, postPages*pageSize, func(i int) load.Query { return p.post(i%dataset.Customers, text) })
	return times(postPages, func(page int) load.Query {
		return load.Query{
			Document: `query ($first: Int, $page: Int) {
  posts(first: $first, page: $page) { nodes { id text author { id nickname } likeCount commentCount createdAt } }
}`,
			Variables: object{"first": pageSize, "page": page + 1},
			Want:      counts{text: pageSize, `"nickname":"customer`: pageSize},
		}
	}), err
}

func messageHistories(ctx context.Context, p *petHome) ([]load.Query, error) {
	conversations, err := p.startChats(ctx, longChats)
	if err != nil {
		return nil, err
	}
	text := dataset.Prose(shortText)
	err = p.sendAll(ctx, longChats*longChatLength, func(i int) load.Query { return p.message(i%longChats, conversations[i%longChats], text) })
	return times(longChats, func(i int) load.Query {
		return load.Query{
			Document:  `query ($id: ID!, $last: Int) { conversation(id: $id) { messages(last: $last) { nodes { ` + messageFields + ` } } } }`,
			Variables: object{"id": conversations[i].ID, "last": pageSize},
			Token:     p.tokens[i+chats],
			Want:      counts{text: pageSize, fmt.Sprintf(`"seq":%d,`, conversations[i].LastSeq+longChatLength): 1},
		}
	}), err
}

func conversationLists(ctx context.Context, p *petHome) ([]load.Query, error) {
	const size = 2 * startedEach
	text := dataset.Prose(shortText)
	err := inParallel(ctx, startedEach*dataset.Customers, func(ctx context.Context, i int) error {
		customer := i % dataset.Customers
		started, err := p.startChat(ctx, customer, (customer+1+i/dataset.Customers)%dataset.Customers)
		if err == nil {
			_, err = p.endpoint().Call(ctx, p.message(customer, started, text), nil)
		}
		return err
	})
	return times(dataset.Customers, func(i int) load.Query {
		return load.Query{
			Document: `query ($first: Int) {
  viewer { conversations(first: $first) { nodes { id unreadCount customer { nickname } peer { nickname } lastMessage { text createdAt } } } }
}`,
			Variables: object{"first": size},
			Token:     p.tokens[i],
			Want:      counts{text: size, `"nickname":"customer`: 2 * size, `"unreadCount":1,`: startedEach},
		}
	}), err
}

func notificationLists(ctx context.Context, p *petHome) ([]load.Query, error) {
	const notes, announced = notesEach * dataset.Customers, pageSize - notesEach
	err := p.sendAll(ctx, notes+announced, func(i int) load.Query {
		if i >= notes {
			return p.announcement(noticeTitle(i))
		}
		return mutation(p.tokens[(i+1)%dataset.Customers], `($to: ID!, $input: NoteInput!)`, `notificationSend(userId: $to, input: $input)`, ``,
			object{"to": p.userIDs[i%dataset.Customers], "input": object{"title": noticeTitle(i), "body": noticeBody}})
	})
	return times(dataset.Customers, func(i int) load.Query {
		return load.Query{
			Document:  `query ($first: Int) { viewer { notifications(first: $first) { nodes { ` + notificationFields + ` } } } }`,
			Variables: object{"first": pageSize},
			Token:     p.tokens[i],
			Want:      counts{`"kind":"NOTE"`: notesEach, `"kind":"ANNOUNCEMENT"`: announced, noticeBody: pageSize},
		}
	}), err
}
