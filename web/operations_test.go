package web_test

import (
	"bytes"
	"crypto/rand"
	"image"
	"image/png"
	"io/fs"
	"os"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
	"github.com/pet-home/pethome/internal/demo"
)

// player runs ready operations as one person, and fills their variables as the page does.
type player struct {
	*apitest.Client
	t    *testing.T
	shop *apitest.Shop
	// typed holds the answers to the page's questions.
	typed apitest.V
}

func (p player) run(query string) apitest.Reply {
	p.t.Helper()
	parsed, err := parser.ParseQuery(&ast.Source{Input: query})
	require.NoError(p.t, err)
	require.Len(p.t, parsed.Operations, 1)
	operation, variables := parsed.Operations[0], apitest.V{}
	for _, variable := range operation.VariableDefinitions {
		if variable.Type.Name() != "Upload" {
			variables[variable.Variable] = p.fill(variable)
		}
	}
	switch {
	case operation.Operation == ast.Subscription:
		events := p.Subscribe(query, variables)
		if operation.Name == "WatchOrders" {
			p.run(p.read("operations/staff/34-counter-sale.graphql")).OK()
		}
		return events.Next()
	case operation.Name == "Import":
		return p.Upload(query, []byte("SKU,name,price,stock\n007,Cat Grass,9.90,30\n"), variables)
	case operation.Name == "UploadPicture":
		var file bytes.Buffer
		require.NoError(p.t, png.Encode(&file, image.NewGray(image.Rect(0, 0, 8, 8))))
		reply := p.Upload(query, file.Bytes())
		p.typed["pictureId"] = reply.OK().Get("image.id").String()
		return reply
	}
	return p.Do(query, variables)
}

func (p player) read(name string) string {
	text, err := os.ReadFile("playground/" + name)
	require.NoError(p.t, err)
	return string(text)
}

func (p player) fill(variable *ast.VariableDefinition) any {
	name := variable.Variable
	if name == "idempotencyKey" {
		return rand.Text()
	}
	if answer, ok := p.typed[name]; ok {
		return answer
	}
	if offset := regexp.MustCompile(`hoursFromNow = .*\b` + name + `: (-?\d+)`).FindStringSubmatch(p.read("variables.js")); offset != nil {
		hours, err := strconv.Atoi(offset[1])
		require.NoError(p.t, err)
		layout := map[string]string{"Date": time.DateOnly, "DateTime": time.RFC3339}[variable.Type.Name()]
		return p.shop.Now().Add(time.Duration(hours) * time.Hour).Format(layout)
	}
	reply := p.run(p.read("lookups/" + name + ".graphql"))
	id := regexp.MustCompile(`"id":"([^"]+)"`).FindSubmatch(reply.Body)
	require.NotNil(p.t, id, "nothing for $%s in %s", name, reply.Body)
	return string(id[1])
}

func TestReadyOperations_RunAgainstTheDemoAsTheyStand(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, func(o *app.Options) { o.Demo = true })
	people, typed := map[string]*apitest.Client{"everyone": shop.Guest()}, apitest.V{}
	for _, nickname := range demo.Accounts {
		people[nickname] = shop.Guest().Session(shop.Guest().SignIn(nickname, demo.Password))
	}
	for _, role := range []string{"everyone", "customer", "staff", "manager", "admin"} {
		operations, err := fs.Glob(os.DirFS("playground"), "operations/"+role+"/*")
		require.NoError(t, err)
		require.NotEmpty(t, operations, role)
		for _, name := range operations {
			t.Log(name)
			p := player{people[role], t, shop, typed}
			assert.Regexp(t, `(?s)^# [A-Z].*\n#\n# .*\p{Han}`, p.read(name), "a comment in English, and then in Chinese")
			latest := people["customer"].Do(`{ viewer { orders(filter: {status: PAID, fulfilment: PICKUP}, first: 1) { nodes { pickupCode } } } }`)
			typed["pickupCode"] = latest.OK().Get("orders.nodes.0.pickupCode").String()

			p.run(p.read(name)).OK()
		}
	}
}
