// Package redisref keeps go-redis's types out of struct fields. The compiler builds thousands of wrapper
// methods in every package that can reach one of them, which would triple the time of a build.
package redisref

import (
	"context"

	"github.com/redis/go-redis/v9"
)

// Ref is a client, or nil for none.
type Ref any

// Client is the client behind a Ref that is not nil.
func Client(ref Ref) redis.UniversalClient { return ref.(redis.UniversalClient) }

// EachNode visits every server that holds keys, all at once. Replicas are left out.
func EachNode(ctx context.Context, ref Ref, visit func(context.Context, *redis.Client) error) error {
	switch client := ref.(type) {
	case *redis.ClusterClient:
		return client.ForEachMaster(ctx, visit)
	case *redis.Ring:
		return client.ForEachShard(ctx, visit)
	}
	return visit(ctx, ref.(*redis.Client))
}
