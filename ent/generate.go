package ent

//go:generate go tool ent generate --feature sql/versioned-migration,sql/modifier,sql/execquery ./schema
