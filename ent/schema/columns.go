// Package schema describes the tables. Rows name each other by id, without foreign keys: those
// would take locks outside the written order, and lookups are batched by the cache instead.
package schema

import (
	"strings"

	"entgo.io/ent"
	"entgo.io/ent/dialect"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema/field"

	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/money"
)

// row puts the id, which the application always supplies, in front of a table's columns.
func row(columns ...ent.Field) []ent.Field {
	return append([]ent.Field{field.Int64("id").Annotations(entsql.Annotation{Incremental: new(false)})}, columns...)
}

// ref holds the id of another row. Optional ones are zero when they name nothing.
func ref(name string) ent.Field         { return field.Int64(name) }
func optionalRef(name string) ent.Field { return field.Int64(name).Default(0) }

func fen(name string) ent.Field { return field.Int64(name).GoType(money.Fen(0)).Default(0) }

func count(name string) ent.Field { return field.Int(name).Default(0) }

// line holds up to 255 characters.
func line(name string) ent.Field { return field.String(name).Default("") }

// prose holds text of any length, and reads as empty until it is set.
func prose(name string) ent.Field { return field.Text(name).Optional() }

// foldedName holds input.Fold of a name, which can be 18 times as long as the name.
func foldedName() ent.Field {
	return field.String("folded_name").SchemaType(map[string]string{dialect.MySQL: "varchar(1800)"})
}

// blob holds bytes of any length.
func blob(name string) ent.Field {
	return field.Bytes(name).SchemaType(map[string]string{dialect.MySQL: "longblob"})
}

// digest holds a SHA-256 hash.
func digest(name string) ent.Field {
	return field.Bytes(name).Optional().SchemaType(map[string]string{dialect.MySQL: "varbinary(32)"})
}

// MySQL's TIMESTAMP keeps whole seconds and ends in 2038.
var datetime = map[string]string{dialect.MySQL: "datetime(6)"}

func instant(name string) ent.Field { return field.Time(name).SchemaType(datetime) }
func optionalInstant(name string) ent.Field {
	return field.Time(name).SchemaType(datetime).Optional().Nillable()
}

var day = map[string]string{dialect.MySQL: "char(10)"}

func date(name string) ent.Field { return field.String(name).GoType(clock.Date("")).SchemaType(day) }
func optionalDate(name string) ent.Field {
	return field.String(name).GoType(clock.Date("")).SchemaType(day).Optional().Nillable()
}

// enum stores the API's own words as text, so that a new value needs no migration.
// The value LOW_STOCK becomes the constant LowStock.
func enum(name string, values ...string) ent.Field {
	var named []string
	for _, value := range values {
		var constant strings.Builder
		for word := range strings.SplitSeq(value, "_") {
			constant.WriteString(word[:1] + strings.ToLower(word[1:]))
		}
		named = append(named, constant.String(), value)
	}
	return field.Enum(name).NamedValues(named...).SchemaType(map[string]string{dialect.MySQL: "varchar(32)"})
}
