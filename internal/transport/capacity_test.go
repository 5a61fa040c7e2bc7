package transport_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestSockets_AreCappedByPersonAndAddressAndCountedBack(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, limitedBy(0.002)) // one for a person, and four for an address
	customer := shop.Customer()
	handshake := func() (status int, retry string) {
		dialer := websocket.Dialer{Subprotocols: []string{modern}}
		conn, response, err := dialer.DialContext(t.Context(), "ws"+strings.TrimPrefix(shop.Address(), "http")+"/graphql", nil)
		if err == nil {
			t.Cleanup(func() { _ = conn.Close() })
		}
		defer response.Body.Close()
		return response.StatusCode, response.Header.Get("Retry-After")
	}
	opens := func() bool { status, _ := handshake(); return status == http.StatusSwitchingProtocols }
	for range 5 { // a handshake that fails holds nothing
		assert.Equal(t, http.StatusBadRequest, shop.Guest().With("Connection", "Upgrade").With("Upgrade", "websocket").Send(http.MethodGet, "/graphql", "", nil).Status)
	}
	first, second := customer.Connect(), customer.Dial(modern)
	shop.Guest().Connect()
	shop.Guest().Connect()

	status, retry := handshake()
	assert.Equal(t, http.StatusTooManyRequests, status)
	assert.Equal(t, "10", retry)
	second.Init()
	assert.Equal(t, websocket.CloseTryAgainLater, second.CloseCode())

	require.NoError(t, first.Conn.Close())
	eventually(t, opens, "a closed socket still counts for its address")
	eventually(t, opens, "a closed socket still counts for its address")
	eventually(t, func() bool {
		id, _ := strconv.ParseInt(customer.ID, 10, 64)
		_, err := shop.Limits.ClaimSocket(id)
		return err == nil
	}, "a closed socket still counts for its person")
}

func TestSubscriptions_AreCappedAndCountedBack(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, limitedBy(0.002)) // two for a person
	socket := shop.Customer().Connect()
	// A query that follows is answered first, unless the subscription was refused.
	refused := func(id string) bool {
		shop.MoveClock(time.Minute)
		socket.Start(id, orderUpdated)
		socket.Start("probe", `{ __typename }`)
		first := socket.Read()
		for message := first; message.Get("type").String() != "complete"; {
			message = socket.Read()
			require.NotEqual(t, "error", message.Get("type").String(), message.Raw)
		}
		return strings.Contains(first.Raw, "Too many subscriptions")
	}

	assert.Equal(t, []bool{false, false, true}, []bool{refused("1"), refused("2"), refused("3")})

	socket.Write(V{"type": "complete", "id": "1"})
	assert.Equal(t, []bool{false, true}, []bool{refused("4"), refused("5")})
}

func TestSockets_LargeMessagesAreChargedLikeBodies(t *testing.T) {
	t.Parallel()
	socket := apitest.New(t, limitedBy(1)).Customer().Connect()
	ping := V{"type": "ping", "payload": V{"padding": strings.Repeat("x", 100_000)}}
	for range 4 {
		socket.Write(ping)
		require.Equal(t, "pong", socket.Read().Get("type").String())
	}

	socket.Write(ping)

	assert.Equal(t, websocket.CloseTryAgainLater, socket.CloseCode())
}

func TestShedding_TurnsAwayReadsPastCapacityAndKeepsAnsweringTheRest(t *testing.T) {
	t.Parallel()
	var hook auditHook
	shop := apitest.New(t, hook.install)
	admin, kept := shop.Admin(), `{ categories { id } }`
	admin.Do(kept).OK()
	var entered, reading sync.WaitGroup
	held := make(chan struct{})
	release := sync.OnceFunc(func() { close(held) })
	defer release()
	hook.set(func() { entered.Done(); <-held })
	for i := range 128 {
		entered.Add(1)
		reading.Go(func() { assert.Empty(t, admin.Do(fmt.Sprint(auditLog, " #", i)).Code()) })
		entered.Wait()
	}
	hook.set(func() {})

	shed := admin.With("Accept", mediaResponse).Do(auditLog)

	assert.Contains(t, shed.Refused("RATE_LIMITED"), "busy")
	assert.Equal(t, http.StatusServiceUnavailable, shed.Status)
	assert.Equal(t, "1", shed.Header.Get("Retry-After"))
	admin.Publish("Writes go on")
	release()
	reading.Wait()
	admin.Do(auditLog).OK()
}

// announce sends the head of a POST, and leaves its body to the caller.
func announce(t *testing.T, shop *apitest.Shop, token, contentType, framing string) net.Conn {
	t.Helper()
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(shop.Address(), "http://"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(apitest.Patience)))
	_, err = fmt.Fprintf(conn, "POST /graphql HTTP/1.1\r\nHost: shop\r\nAuthorization: Bearer %s\r\nAccept: %s\r\nGraphQL-Require-Preflight: 1\r\nContent-Type: %s\r\n%s\r\n\r\n",
		token, mediaResponse, contentType, framing)
	require.NoError(t, err)
	return conn
}

func statusOn(t *testing.T, conn net.Conn) int {
	t.Helper()
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	require.NoError(t, err)
	defer response.Body.Close()
	return response.StatusCode
}

const form = "multipart/form-data; boundary=edge"

func sized(bytes int) string { return fmt.Sprint("Content-Length: ", bytes) }

func TestBodies_PastALimitAreRefusedBeforeTheyAreSent(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, limitedBy(1))
	customer := shop.Customer()

	assert.Equal(t, http.StatusRequestEntityTooLarge, statusOn(t, announce(t, shop, customer.Token, mediaJSON, sized(1<<20+1))))
	assert.Equal(t, http.StatusRequestEntityTooLarge, statusOn(t, announce(t, shop, customer.Token, form, sized(1<<30))))
	assert.Equal(t, http.StatusUnauthorized, statusOn(t, announce(t, shop, "", form, sized(2<<20))))
	exhaust(t, customer)
	assert.Equal(t, http.StatusTooManyRequests, statusOn(t, announce(t, shop, customer.Token, mediaJSON, sized(1<<20))))
}

const pictureUpload = `mutation($file: Upload!) { pictureUpload(file: $file) {` + apitest.Errors + `} }`

func TestBodies_AnnouncedButNeverSentTakeNoRoom(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	staller := shop.Customer()
	for range 8 {
		announce(t, shop, staller.Token, form, sized(48<<20))
	}

	shop.Customer().Upload(pictureUpload, make([]byte, 100_000)).Refused("INVALID_INPUT", "file")
}

func TestBodies_PhotosOfAWholePostFitTheBudgetAndGiveTheirRoomBack(t *testing.T) {
	t.Parallel()
	customer, photo := apitest.New(t, limitedBy(1)).Customer(), make([]byte, 5<<20)
	for range 12 { // more in all than a person's share
		customer.Upload(pictureUpload, photo).Refused("INVALID_INPUT", "file")
	}
}

func TestBodies_OfUnknownLengthCostOnlyOnceTheyProveLarge(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, limitedBy(1))
	customer := shop.Customer()
	send := func(padding int) int {
		conn, body := announce(t, shop, customer.Token, mediaJSON, "Transfer-Encoding: chunked"), `{"query": "{ __typename }"}`+strings.Repeat(" ", padding)
		_, err := io.WriteString(conn, fmt.Sprintf("%x\r\n%s\r\n0\r\n\r\n", len(body), body))
		require.NoError(t, err)
		return statusOn(t, conn)
	}

	for range 10 {
		assert.Equal(t, http.StatusOK, send(0))
	}
	for range 4 {
		assert.Equal(t, http.StatusOK, send(20_000))
	}
	assert.Equal(t, http.StatusTooManyRequests, send(20_000))
}

func TestBodies_UploadIsNoWayRoundTheLimitOnJSON(t *testing.T) {
	t.Parallel()
	apitest.New(t).Customer().Upload(pictureUpload, nil, V{"padding": strings.Repeat("x", 1<<20)}).Refused("TOO_LARGE")
}
