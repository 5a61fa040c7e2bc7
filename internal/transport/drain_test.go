package transport_test

import (
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestDrain_FinishesWorkThenClosesSockets(t *testing.T) {
	t.Parallel()
	var hook auditHook
	shop := apitest.New(t, hook.install)
	shop.ExpectFaults() // a stopped shop cannot have its books checked
	admin := shop.Admin()
	entered, proceed := make(chan struct{}, 9), make(chan struct{})
	release := sync.OnceFunc(func() { close(proceed) })
	defer release()
	hook.set(func() {
		entered <- struct{}{}
		<-proceed
	})
	idle, busy := admin.Subscribe(orderUpdated), admin.Subscribe(auditLog)
	var reply apitest.Reply
	var running sync.WaitGroup
	running.Go(func() { reply = admin.Do(auditLog) })
	<-entered
	<-entered

	running.Go(shop.Close)
	require.Eventually(t, func() bool {
		conn, err := net.Dial("tcp", strings.TrimPrefix(shop.Address(), "http://"))
		return err != nil || conn.Close() != nil
	}, apitest.Patience, 10*time.Millisecond, "the port closes first")
	release()

	busy.Next().OK()
	assert.Equal(t, "complete", busy.Read().Get("type").String())
	assert.Equal(t, websocket.CloseGoingAway, busy.CloseCode())
	assert.Equal(t, websocket.CloseGoingAway, idle.CloseCode())
	running.Wait()
	reply.OK()
}
