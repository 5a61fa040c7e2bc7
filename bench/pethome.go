package main

import (
	"context"
	"errors"
	"log"
	"path/filepath"

	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/redis/go-redis/v9"

	"github.com/pet-home/pethome/bench/dataset"
	"github.com/pet-home/pethome/worker"
)

// petHome is the real binary on one set-up, which is its host's name.
type petHome struct {
	*bench
	host *host
	// db is nil on the embedded set-up.
	db           *database
	installation string
	serveFlags   []string

	adminToken                              string
	tokens, userIDs, productIDs, variantIDs []string
}

func (b *bench) buildPetHome(ctx context.Context) (err error) {
	if b.binary != "" || len(b.setups) == 0 {
		b.binary, err = filepath.Abs(b.binary)
		return err
	}
	log.Print("building pethome")
	b.binary = filepath.Join(b.dir, "pethome")
	return finish(command(ctx, "", nil, "go", "build", "-o", b.binary, "github.com/pet-home/pethome"))
}

func (b *bench) newPetHome(h *host) shop { return &petHome{bench: b, host: h} }

// install makes an empty installation with one admin.
func (p *petHome) install(ctx context.Context) (err error) {
	p.host.env = append(p.host.env,
		"PETHOME_ADDR="+p.host.address,
		"PETHOME_DATA_DIR="+filepath.Join(p.host.dir, "data"),
		"PETHOME_ADMIN_PASSWORD="+dataset.Password,
	)
	if p.host.name == production {
		if p.db, err = createDatabase(ctx, p.databaseURL); err != nil {
			return err
		}
		p.host.env = append(p.host.env,
			"PETHOME_DATABASE_URL="+p.db.url, "PETHOME_REDIS_URL="+p.redisURL, "PETHOME_AMQP_URL="+p.amqpURL)
	}
	if err := p.host.run(ctx, p.binary, "admin", adminNickname); err != nil || p.db == nil {
		return err
	}
	return p.db.value(ctx, "SELECT name FROM installations", &p.installation)
}

func (p *petHome) launch(ctx context.Context, _ bool) error {
	if err := p.host.start(ctx, p.binary, append([]string{"serve"}, p.serveFlags...)...); err != nil || p.db == nil {
		return err
	}
	return p.host.start(ctx, p.binary, "worker")
}

// signIn has nothing to do: the sessions opened by seed outlive a restart.
func (p *petHome) signIn(context.Context) error { return nil }

func (p *petHome) audit(ctx context.Context) error {
	return errors.Join(p.host.alive(), p.host.run(ctx, p.binary, "check"))
}

func (p *petHome) discard(ctx context.Context) error {
	if p.installation == "" {
		return p.db.drop()
	}
	return errors.Join(p.deleteQueues(), p.deleteKeys(ctx), p.db.drop())
}

func (p *petHome) deleteQueues() (err error) {
	broker, err := amqp.Dial(p.amqpURL)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, broker.Close()) }()
	channel, err := broker.Channel()
	if err != nil {
		return err
	}
	for _, queue := range worker.QueueNames(p.installation) {
		if _, err := channel.QueueDelete(queue, false, false, false); err != nil {
			return err
		}
	}
	return nil
}

func (p *petHome) deleteKeys(ctx context.Context) (err error) {
	server, err := redis.ParseURL(p.redisURL)
	if err != nil {
		return err
	}
	client := redis.NewClient(server)
	defer func() { err = errors.Join(err, client.Close()) }()
	for cursor := uint64(0); ; {
		var keys []string
		keys, cursor, err = client.Scan(ctx, cursor, "pethome:"+p.installation+":*", 5000).Result()
		if len(keys) > 0 {
			err = client.Unlink(ctx, keys...).Err()
		}
		if err != nil || cursor == 0 {
			return err
		}
	}
}
