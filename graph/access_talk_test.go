package graph_test

import (
	"fmt"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/delivery"
	"github.com/pet-home/pethome/internal/apitest"
)

func (c *cast) newPhone() string {
	c.phones++
	return fmt.Sprintf("+86138%08d", c.phones)
}

func succeed(caller *apitest.Client, call string, values ...any) {
	caller.Do(`mutation { ` + fmt.Sprintf(call, values...) + ` {` + apitest.Errors + `} }`).OK()
}

// newest is the id of the first item in one of a person's own lists.
func newest(person *apitest.Client, list string) string {
	return person.Do(`{ viewer { ` + list + `(first: 1) { nodes { id } } } }`).OK().Get(list + ".nodes.0.id").String()
}

// code makes a call that texts the attempt's phone, and reads the text.
func (a attempt) code(caller *apitest.Client, call, value string) string {
	a.MoveClock(time.Minute) // codes are a minute apart
	succeed(caller, call, a.phone, value)
	sent, err := a.DB.Delivery.Query().Where(delivery.Phone(a.phone)).Order(ent.Desc(delivery.FieldID)).First(a.t.Context())
	require.NoError(a.t, err)
	return sent.Title
}

func (a attempt) phoneCode(person *apitest.Client) string {
	return a.code(person, `phoneCodeSend(phone: %q, password: %q)`, apitest.Password)
}

func (a attempt) recoveryCode() string {
	person := a.Customer()
	succeed(person, `phoneVerify(phone: %q, code: %q)`, a.phone, a.phoneCode(person))
	return a.code(a.Guest(), `recoveryCodeSend(phone: %q, nickname: %q)`, person.Nickname)
}

func (a attempt) notify(person *apitest.Client) string {
	succeed(a.Customer(), `notificationSend(userId: %q, input: {title: "Hello", body: "Hello"})`, person.ID)
	return newest(person, "notifications")
}

type conversation struct {
	id       string
	customer *apitest.Client
}

// chat has a newcomer write to the person or store that the argument names.
func (a attempt) chat(argument, peerID string) conversation {
	customer := a.Customer()
	id := mutate(customer, `conversationStart(`+argument+`: "`+peerID+`")`, "conversation.id")
	succeed(customer, `messageSend(conversationId: %q, text: "Hello")`, id)
	return conversation{id, customer}
}

func (a attempt) disputedChat() conversation {
	c := a.chat("storeId", a.store().ID)
	succeed(c.customer, `disputeOpen(conversationId: %q, reason: "rude")`, c.id)
	return c
}
