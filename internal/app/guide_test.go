package app_test

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
)

var (
	guideBlock  = regexp.MustCompile("(?s)```(\\w+)\n(.*?)```")
	guideCaller = regexp.MustCompile(`^# As (\S+)`)
	guideAlias  = regexp.MustCompile(`(\w+): (?:id|startsAt)\b`)
)

// follower does what docs/going-live.md says, as its reader would.
type follower struct {
	t *testing.T
	// flags are the guide's settings, and last come those that put the shop in the test's folder and on its port.
	flags, own []string
	address    string
	variables  apitest.V
}

func TestGoingLive_GuideLeadsFromNothingToATradingChain(t *testing.T) {
	t.Parallel()
	guide, err := os.ReadFile("../../docs/going-live.md")
	require.NoError(t, err)
	s, address := apitest.Settings(t), freeAddress(t)
	f := &follower{
		t: t, address: "http://" + address,
		own:       []string{"--addr=" + address, "--data-dir=" + s.DataDir, "--database-url=" + s.DatabaseURL, "--redis-url=" + s.RedisURL, "--amqp-url="},
		variables: apitest.V{"password": apitest.Password, "day": time.Now().AddDate(0, 0, 8-int(time.Now().Weekday())).Format(time.DateOnly)},
	}

	var printed string
	for _, block := range guideBlock.FindAllStringSubmatch(string(guide), -1) {
		if block[1] == "graphql" {
			f.operate(block[2])
			continue
		}
		for line := range strings.Lines(block[2]) {
			line, _, _ = strings.Cut(line, "#")
			if name, value, ok := strings.Cut(strings.TrimSpace(line), "="); ok && block[1] == "ini" {
				f.flags = append(f.flags, "--"+strings.ReplaceAll(strings.ToLower(strings.TrimPrefix(name, "PETHOME_")), "_", "-")+"="+value)
			} else if command, ok := strings.CutPrefix(line, "pethome "); ok {
				printed = f.run(strings.Fields(command))
			}
		}
	}

	assert.Equal(t, "The books balance.\n", printed)
	owner := f.signIn("owner")
	stores := f.send(owner, `{ stores { nodes { id } } }`).Get("stores.nodes.#.id").Array()
	require.Len(t, stores, 3)
	for _, id := range stores {
		store := f.send(owner, `{ staff(storeId: `+id.Raw+`) { totalCount } products(filter: {storeId: `+id.Raw+`}) { totalCount } }`)
		assert.JSONEq(t, `{"staff": {"totalCount": 2}, "products": {"totalCount": 1}}`, store.Raw)
	}
	assert.JSONEq(t, `[{"status": "REFUNDED", "refunded": "89.00", "appointment": null}, {"status": "PAID", "refunded": "0.00", "appointment": {"status": "BOOKED"}}]`,
		f.send(owner, `{ orders { nodes { status refunded appointment { status } } } }`).Get("orders.nodes").Raw)
}

func (f *follower) run(command []string) string {
	args := slices.Concat(command, f.flags, f.own)
	var printed sharedText
	if command[0] != "serve" {
		require.NoError(f.t, app.Main(f.t.Context(), args, strings.NewReader(apitest.Password), &printed, f.t.Output()))
		return printed.String()
	}
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() { ended <- app.Main(ctx, args, nil, &printed, f.t.Output()) }()
	f.t.Cleanup(func() {
		stop()
		assert.NoError(f.t, <-ended)
	})
	require.Eventually(f.t, func() bool { return printed.String() != "" || len(ended) > 0 }, time.Minute, 10*time.Millisecond)
	return printed.String()
}

// operate runs an operation as whoever its first line names, and keeps each aliased value as a variable.
func (f *follower) operate(operation string) {
	var token string
	if caller := guideCaller.FindStringSubmatch(operation)[1]; caller != "anyone" {
		token = f.signIn(caller)
	}
	data := f.send(token, operation)
	for _, errs := range data.Get("@dig:userErrors").Array() {
		require.Empty(f.t, errs.Array(), operation)
	}
	for _, alias := range guideAlias.FindAllStringSubmatch(operation, -1) {
		for _, value := range data.Get("@dig:" + alias[1]).Array() {
			if value.Type == gjson.String {
				f.variables[alias[1]] = value.String()
				break
			}
		}
	}
}

func (f *follower) signIn(nickname string) string {
	return f.send("", `mutation($password: String!) { signIn(input: {nickname: "`+nickname+`", password: $password}) { session { token } } }`).
		Get("signIn.session.token").String()
}

func (f *follower) send(token, operation string) gjson.Result {
	body, err := json.Marshal(apitest.V{"query": operation, "variables": f.variables})
	require.NoError(f.t, err)
	request, err := http.NewRequestWithContext(f.t.Context(), http.MethodPost, f.address+"/graphql", bytes.NewReader(body))
	require.NoError(f.t, err)
	request.Header.Set("Content-Type", "application/json")
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(request)
	require.NoError(f.t, err)
	defer response.Body.Close()
	var reply struct{ Data, Errors json.RawMessage }
	require.NoError(f.t, json.NewDecoder(response.Body).Decode(&reply))
	require.Empty(f.t, string(reply.Errors), operation)
	return gjson.ParseBytes(reply.Data)
}
