package transport_test

import (
	"bytes"
	"image"
	"image/png"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestUpload_NeedsThePreflightHeaderAndAWellFormedBody(t *testing.T) {
	t.Parallel()
	customer := apitest.New(t).Customer()
	var picture bytes.Buffer
	require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))))
	part := func(name, content string) string {
		return "--edge\r\nContent-Disposition: form-data; name=" + name + "\r\n\r\n" + content + "\r\n"
	}
	operations := part("operations", `{"query":"mutation($file: Upload!) { pictureUpload(file: $file) {`+apitest.Errors+`} }","variables":{"file":null}}`)
	mapTo := func(path string) string { return part("map", `{"0":["`+path+`"]}`) }
	file := func(content string) string { return part(`0; filename="a.png"`, content) + "--edge--\r\n" }
	send := func(c *apitest.Client, body string) apitest.Reply {
		return c.Send(http.MethodPost, "/graphql", "multipart/form-data; boundary=edge", []byte(body))
	}
	good := operations + mapTo("variables.file") + file(picture.String())
	asked := customer.With("GraphQL-Require-Preflight", "1")

	send(asked, good).OK()
	assert.Contains(t, send(customer, good).Refused("INVALID_INPUT"), "Apollo-Require-Preflight")
	send(asked, operations+mapTo("variables.file")+file(strings.Repeat("x", 6<<20))).Refused("TOO_LARGE")
	for name, body := range map[string]string{
		"cut short":                good[:len(good)-20],
		"no operations":            mapTo("variables.file") + file("x"),
		"no map":                   operations + file("x"),
		"no file":                  operations + mapTo("variables.file") + "--edge--\r\n",
		"a path outside variables": operations + mapTo("query") + file("x"),
		"a path through null":      operations + mapTo("variables.file.a.b") + file("x"),
		"an index into an object":  operations + mapTo("variables.3") + file("x"),
		"another variable":         operations + mapTo("variables.other") + file("x"),
	} {
		assert.Equal(t, "INVALID_INPUT", send(asked, body).Code(), name)
	}
}
