// Command generate runs gqlgen, and takes out of its code what would only cost here.
//
// gqlgen would start a goroutine for each field and list item, which costs about as much as all the rest of a page.
// Resolvers here read a cache that batches without waiting, so they run one after another.
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"
	"strings"

	"github.com/99designs/gqlgen/api"
	"github.com/99designs/gqlgen/codegen"
	"github.com/99designs/gqlgen/codegen/config"
	"github.com/99designs/gqlgen/plugin"
)

func main() {
	log.SetOutput(io.Discard) // gqlgen reports each field that it binds
	if err := generate(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// plainLeaf matches the code for a scalar that is read straight from its object, and so has no error to place.
// It captures the expression and the function that writes it.
const plainLeaf = `return graphql\.ResolveField\( ctx, ec\.OperationContext, field, func.* return ec\.fieldContext_\w+\(ctx, field\) }, ` +
	`func.* return (obj\.\w+(?:\(\))?), nil }, nil, func.* return (ec\.marshal\S+)\(ctx, selections, v\) }, true, \w+, \) } ` +
	`(func.* return graphql\.NewScalarFieldContext)`

// rewrites change what gqlgen has no switch for. A space in a pattern stands for any, with line breaks.
var rewrites = []struct{ slow, quick string }{
	{`graphql\.MarshalSliceConcurrently\(`, "marshalInOrder("},
	{`graphql\.NewFieldSet\(`, "newObject("},
	// Only concurrent fields can be deferred, yet every object would allocate a group for them.
	{`graphql\.NewDeferredGroup\(ctx\)`, "graphql.DeferredGroup{}"},
	{plainLeaf, "return $2(ctx, field.Selections, $1)\n}\n$3"},
}

type inOrder struct{}

var _ plugin.CodeGenerator = inOrder{}

func (inOrder) Name() string { return "in order" }

func (inOrder) GenerateCode(data *codegen.Data) error {
	if len(data.Interfaces) > 0 {
		return errors.New("an interface or a union can select one name twice, which generated.object does not yet handle")
	}
	for _, object := range data.Objects {
		object.DisableConcurrency = true
	}
	return nil
}

func generate() error {
	settings, err := config.LoadConfigFromDefaultLocations()
	if err != nil {
		return err
	}
	if err := api.Generate(settings, api.AddPlugin(inOrder{})); err != nil {
		return err
	}
	code, err := os.ReadFile(settings.Exec.Filename)
	if err != nil {
		return err
	}
	for _, rewrite := range rewrites {
		slow := regexp.MustCompile(strings.ReplaceAll(rewrite.slow, " ", `\s+`))
		if !slow.Match(code) {
			return fmt.Errorf("gqlgen no longer writes %s", rewrite.slow)
		}
		code = slow.ReplaceAll(code, []byte(rewrite.quick))
	}
	return os.WriteFile(settings.Exec.Filename, code, 0o644)
}
