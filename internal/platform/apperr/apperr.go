// Package apperr describes refusals: errors with a stable code and a sentence for the caller.
// Any other error is a fault, which is logged and shown only as INTERNAL.
package apperr

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// Code is a value of the schema's ErrorCode.
type Code string

// These stop an operation, and are reported in the response's top-level errors.
const (
	Unauthenticated Code = "UNAUTHENTICATED"
	Forbidden       Code = "FORBIDDEN"
	RateLimited     Code = "RATE_LIMITED"
	TooLarge        Code = "TOO_LARGE"
	Internal        Code = "INTERNAL"
)

// The caller can act on these, so mutations report them in userErrors.
const (
	NotFound            Code = "NOT_FOUND"
	InvalidInput        Code = "INVALID_INPUT"
	InvalidState        Code = "INVALID_STATE"
	AlreadyExists       Code = "ALREADY_EXISTS"
	KeyReused           Code = "KEY_REUSED"
	WrongCredentials    Code = "WRONG_CREDENTIALS"
	AccountLocked       Code = "ACCOUNT_LOCKED"
	AccountBanned       Code = "ACCOUNT_BANNED"
	OutOfStock          Code = "OUT_OF_STOCK"
	PriceChanged        Code = "PRICE_CHANGED"
	InsufficientBalance Code = "INSUFFICIENT_BALANCE"
	SensitiveContent    Code = "SENSITIVE_CONTENT"
	GatewayUnavailable  Code = "GATEWAY_UNAVAILABLE"
	SlotTaken           Code = "SLOT_TAKEN"
	SaleNotOpen         Code = "SALE_NOT_OPEN"
	AlreadyBought       Code = "ALREADY_BOUGHT"
	TooManyUnpaid       Code = "TOO_MANY_UNPAID"
)

// Actionable tells a refusal that belongs in userErrors from one that stops the operation.
func (c Code) Actionable() bool {
	return !slices.Contains([]Code{Unauthenticated, Forbidden, RateLimited, TooLarge, Internal}, c)
}

// Error is a refusal.
type Error struct {
	Code Code
	// Field is the path of the input at fault, such as lines, 0, quantity.
	Field []string
	// RetryAfter is set when waiting that long should help.
	RetryAfter time.Duration
	Phrase
}

// New makes a refusal from one sentence in both languages, formatted with the same arguments.
func New(code Code, english, chinese string, args ...any) *Error {
	return &Error{Code: code, Phrase: Say(english, chinese, args...)}
}

// Invalid refuses the value of one input field.
func Invalid(field, english, chinese string, args ...any) *Error {
	return New(InvalidInput, english, chinese, args...).At(field)
}

// Later refuses for now, and says when to try again. What comes first says why.
func Later(wait time.Duration, english, chinese string) *Error {
	wait = max((wait + time.Second - 1).Truncate(time.Second), time.Second)
	refusal := New(RateLimited, "%s Try again in %.0f seconds.", "%s请在 %.0f 秒后重试。", Phrase{english, chinese}, wait.Seconds())
	refusal.RetryAfter = wait
	return refusal
}

// Missing refuses an id that names nothing the caller may see.
func Missing(english, chinese string) *Error {
	return New(NotFound, "This %s was not found.", "找不到该%s。", Phrase{english, chinese})
}

func (e *Error) Error() string { return e.English }

// At returns a copy of the refusal with path in front of its field.
func (e *Error) At(path ...any) *Error {
	located := *e
	located.Field = make([]string, 0, len(path)+len(e.Field))
	for _, step := range path {
		located.Field = append(located.Field, fmt.Sprint(step))
	}
	located.Field = append(located.Field, e.Field...)
	return &located
}

// At places a refusal under path, and passes nil and faults through.
func At(err error, path ...any) error {
	if refusal := Of(err); refusal != nil {
		return refusal.At(path...)
	}
	return err
}

// Of returns the refusal in err, or nil when err is nil or a fault.
func Of(err error) *Error {
	refusal, _ := errors.AsType[*Error](err)
	return refusal
}

// Is reports whether err is a refusal with this code.
func Is(err error, code Code) bool {
	refusal := Of(err)
	return refusal != nil && refusal.Code == code
}
