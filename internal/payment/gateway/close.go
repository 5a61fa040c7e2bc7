package gateway

import "context"

// AfterClose turns the outcome of a call to close into what Close reports. A gateway refuses alike
// to close a trade that is paid and one that is closed, so after a refusal it is asked which.
func AfterClose(ctx context.Context, g Gateway, number string, outcome error) (bool, error) {
	if !IsRefusal(outcome) {
		return outcome == nil, outcome
	}
	state, err := g.Query(ctx, number)
	if err != nil || state.Paid || state.Closed {
		return state.Closed, err
	}
	return false, outcome
}
