package cluster_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
)

type V = apitest.V

const patience = time.Minute

// storm has racing senders write to one conversation and one inbox, while readers follow both.
type storm struct {
	t       *testing.T
	servers [2]address
	calm    atomic.Bool
	// outages says that the database will be taken away, so that errors are expected.
	outages bool
	// A client waits up to this long before each request.
	pause time.Duration
	// Each sender gets this many through between one disturbance and the next.
	perRound int64

	customer     *apitest.Client
	conversation apitest.Chat
	chat, inbox  channel
}

// channel is a subscription with all who use it. The senders of one log share an order; an inbox has two.
type channel struct {
	logs    [][]*sender
	readers []*reader
}

func (c channel) sent() (total int64) {
	for _, w := range slices.Concat(c.logs...) {
		total += w.answered.Load()
	}
	return total
}

func newStorm(t *testing.T, shop *apitest.Shop) *storm {
	t.Helper()
	home := shop.NewStore()
	s := &storm{t: t, customer: shop.Customer(), pause: 20 * time.Millisecond, perRound: 25}
	s.conversation = s.customer.ChatWithStore(home)
	staff := home.Hire()
	senders := func(call string, callers ...*apitest.Client) (all []*sender) {
		for _, caller := range callers {
			all = append(all, &sender{name: shop.Name("sender"), caller: caller, mutation: `mutation($label: String!) {` + call + `{` + apitest.Errors + `} }`})
		}
		return all
	}
	const note = `input: {title: $label, body: "Hello", idempotencyKey: $label}`
	s.chat.logs = [][]*sender{
		senders(`messageSend(conversationId: "`+s.conversation.ID+`", text: $label, idempotencyKey: $label)`, s.customer, s.customer, staff, home.Manager),
	}
	s.inbox.logs = [][]*sender{
		senders(`notificationSend(userId: "`+s.customer.ID+`", `+note+`)`, shop.Customer(), shop.Admin()),
		senders(`announcementSend(`+note+`)`, shop.Admin(), shop.Admin()),
	}
	empty := s.customer.Do(`{ viewer { inboxCursor } }`).OK().Get("inboxCursor").String()
	for i, caller := range []*apitest.Client{s.customer, staff, home.Manager, s.customer, staff} {
		s.chat.readers = append(s.chat.readers, &reader{
			caller: caller, restless: i < 3, cursor: 0,
			subscription: `subscription($after: Int) { event: messageAdded(conversationId: "` + s.conversation.ID + `", afterSeq: $after) { cursor: seq label: text } }`,
		})
		s.inbox.readers = append(s.inbox.readers, &reader{
			caller: s.customer, restless: i < 3, cursor: empty,
			subscription: `subscription($after: String) { event: notificationAdded(after: $after) { cursor label: title } }`,
		})
	}
	return s
}

func (s *storm) senders() []*sender {
	return slices.Concat(slices.Concat(s.chat.logs, s.inbox.logs)...)
}

// run causes each disturbance amid the traffic, lets the readers catch up, and checks what they got.
func (s *storm) run(disturbances ...func()) {
	ctx, stop := context.WithCancel(s.t.Context())
	var sending, reading sync.WaitGroup
	end := func() { stop(); sending.Wait(); reading.Wait() }
	defer end()
	senders := s.senders()
	for i, w := range senders {
		sending.Go(func() { s.send(ctx, w, rand.New(rand.NewPCG(*seed, uint64(i)))) })
	}
	for i, r := range slices.Concat(s.chat.readers, s.inbox.readers) {
		reading.Go(func() { s.read(ctx, r, rand.New(rand.NewPCG(*seed+1, uint64(i)))) })
	}

	s.round(senders)
	for _, disturb := range disturbances {
		disturb()
		s.round(senders)
	}
	s.calm.Store(true)
	sending.Wait()
	s.catchUp()
	end()

	s.check(s.chat)
	s.check(s.inbox)
}

// round lets the traffic go on for a while, and requires that it reaches every reader whatever is down.
func (s *storm) round(senders []*sender) {
	if s.calm.Load() { // the disturbance has ended the traffic
		return
	}
	var goals []int64
	for _, w := range senders {
		goals = append(goals, w.answered.Load()+s.perRound)
	}
	for i, w := range senders {
		s.await(w.name, w.answered.Load, goals[i])
	}
	s.catchUp()
}

func (s *storm) catchUp() {
	for name, c := range map[string]channel{"chat": s.chat, "inbox": s.inbox} {
		sent := c.sent()
		for i, r := range c.readers {
			// A restless reader may fall behind for as long as the senders keep going.
			if !r.restless || s.calm.Load() {
				s.await(fmt.Sprint(name, " reader ", i), r.count, sent)
			}
		}
	}
}

func (s *storm) await(who string, count func() int64, goal int64) {
	require.EventuallyWithT(s.t, func(t *assert.CollectT) { assert.GreaterOrEqual(t, count(), goal, who) }, patience, 10*time.Millisecond)
}

// check requires that each reader has just what each sender sent, in that order, and that all agree on each log's order.
func (s *storm) check(c channel) {
	from := func(r *reader, senders ...*sender) []string {
		return slices.DeleteFunc(slices.Clone(r.labels), func(label string) bool {
			return !slices.ContainsFunc(senders, func(w *sender) bool { return strings.HasPrefix(label, w.name+" ") })
		})
	}
	for _, r := range c.readers {
		require.Equal(s.t, c.sent(), r.count())
		for _, senders := range c.logs {
			require.Equal(s.t, from(c.readers[0], senders...), from(r, senders...))
			for _, w := range senders {
				var sent []string
				for n := range w.answered.Load() {
					sent = append(sent, w.label(n))
				}
				require.Equal(s.t, sent, from(r, w))
			}
		}
	}
}

// checkTotals finds a repeat that was stored after the readers had left.
func (s *storm) checkTotals() {
	s.t.Log(s.chat.sent(), "messages and", s.inbox.sent(), "notifications")
	assert.Equal(s.t, s.chat.sent(), s.conversation.Ask(`lastSeq`).OK().Get("lastSeq").Int())
	assert.EventuallyWithT(s.t, func(c *assert.CollectT) {
		assert.Equal(c, s.inbox.sent(), s.customer.Do(`{ viewer { unreadNotifications } }`).OK().Get("unreadNotifications").Int())
	}, patience, 20*time.Millisecond)
}
