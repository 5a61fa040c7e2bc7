// Package ent is the database client, generated from the tables in schema/.
package ent

//go:generate go tool ent generate --feature sql/versioned-migration,sql/modifier,sql/execquery ./schema
