package cache_test

import (
	"net"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/db"
)

type redisNode struct {
	*apitest.Program
	client *redis.Client
}

func startNodes(t *testing.T, layout string) []redisNode {
	t.Helper()
	const count, slots = 3, 16384
	nodes := make([]redisNode, count)
	for i := range nodes {
		server, clusterPort := apitest.StartRedis(t, layout == "cluster")
		client := redis.NewClient(&redis.Options{Addr: server.Address})
		t.Cleanup(func() { _ = client.Close() })
		if nodes[i] = (redisNode{server, client}); layout == "cluster" {
			host, port, _ := net.SplitHostPort(server.Address)
			require.NoError(t, client.Do(t.Context(), "CLUSTER", "ADDSLOTSRANGE", i*slots/count, (i+1)*slots/count-1).Err())
			require.NoError(t, nodes[0].client.Do(t.Context(), "CLUSTER", "MEET", host, port, clusterPort).Err())
		}
	}
	for _, node := range nodes {
		soon(t, func() bool {
			return layout == "ring" || strings.Contains(node.client.ClusterInfo(t.Context()).Val(), "cluster_state:ok")
		})
	}
	return nodes
}

func TestLayouts_ServersShareACacheThatALostNodeNeverMakesStale(t *testing.T) {
	t.Parallel()
	for _, layout := range []string{"ring", "cluster"} {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			nodes := startNodes(t, layout)
			shop := apitest.New(t, func(o *app.Options) {
				o.RedisLayout, o.RedisURL = layout, "redis://"+nodes[0].Address+"?addr="+nodes[1].Address+"&addr="+nodes[2].Address
			})
			var source row
			near, far := source.on(shop.Server), source.on(shop.Other())
			ids := make([]int64, 60) // enough to land on every node
			for i := range ids {
				ids[i] = int64(i + 1)
			}
			shows := func(records *cache.Records[int64]) bool {
				return len(db.Filter(ids, func(id int64) bool { return read(t, records, id) != source.value.Load() })) == 0
			}
			shareLoads := func() bool {
				source.value.Add(1)
				near.Forget(t.Context(), ids...)
				before := source.loads.Load()
				return assert.True(t, shows(near)) && shows(far) && source.loads.Load()-before == int64(len(ids))
			}

			for _, node := range nodes { // one of which carries the bus
				soon(t, shareLoads)
				assert.NotEmpty(t, node.client.Keys(t.Context(), "*:rows:*").Val())
				require.NoError(t, node.client.Save(t.Context()).Err())

				node.Kill()
				source.value.Add(1)
				near.Forget(t.Context(), ids...)
				assert.True(t, shows(near))
				soon(t, func() bool { return shows(far) })

				node.Start() // with the keys that it was never told to delete
				soon(t, func() bool {
					assert.True(t, shows(near) && shows(far))
					before := source.loads.Load()
					return shows(near) && shows(far) && source.loads.Load() == before
				})
			}

			food, buyer := shop.NewStore().AddProduct("Cat food", "10.00", 5), shop.Buyer("50.00")
			socket := buyer.On(shop.Other()).Subscribe(`subscription { orderUpdated { id } }`)
			placed := buyer.Buy(food.Line(1)).OrderID()
			assert.Equal(t, placed, socket.Next().OK().Get("id").String())
		})
	}
}
