package worker

import (
	"time"

	amqp "github.com/rabbitmq/amqp091-go"
)

// RabbitMQ expires messages only at the head of a queue, so each delay needs a queue of its own.
// A job climbs down this ladder until it is due.
var rungs = []time.Duration{6 * time.Hour, time.Hour, 15 * time.Minute, 3 * time.Minute, 30 * time.Second, 5 * time.Second, time.Second}

// ladder names one installation's queues.
type ladder string

func (l ladder) ready() string { return "pethome." + string(l) + ".ready" }

// The delay is in the name, because a queue's arguments cannot be changed.
func (l ladder) rung(delay time.Duration) string {
	return "pethome." + string(l) + ".wait." + delay.String()
}

// queueFor is the longest rung that does not overshoot. The worker sits out what is left below the lowest.
func (l ladder) queueFor(wait time.Duration) string {
	for _, delay := range rungs {
		if delay <= wait {
			return l.rung(delay)
		}
	}
	return l.ready()
}

func (l ladder) declare(channel *amqp.Channel) error {
	_, err := channel.QueueDeclare(l.ready(), true, false, false, false, amqp.Table{"x-queue-type": "quorum"})
	for i := 0; i < len(rungs) && err == nil; i++ {
		_, err = channel.QueueDeclare(l.rung(rungs[i]), true, false, false, false, amqp.Table{
			"x-queue-type":              "quorum",
			"x-message-ttl":             rungs[i].Milliseconds(),
			"x-dead-letter-exchange":    "",
			"x-dead-letter-routing-key": l.ready(),
			// Without both of these, dead-lettering can drop a message.
			"x-dead-letter-strategy": "at-least-once",
			"x-overflow":             "reject-publish",
		})
	}
	return err
}

// QueueNames lists every queue that an installation uses.
func QueueNames(installation string) []string {
	l := ladder(installation)
	names := []string{l.ready()}
	for _, delay := range rungs {
		names = append(names, l.rung(delay))
	}
	return names
}
